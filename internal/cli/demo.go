package cli

import (
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/plumbline-db/plumbline/internal/demo"
	"github.com/plumbline-db/plumbline/internal/server"
)

func demoCommand(plugins server.Plugins) *cobra.Command {
	config := server.Config{Plugins: plugins}
	cmd := &cobra.Command{
		Use: "demo", Short: "Run a server with sample upstreams, and show what it finds", Args: noArgs,
		Long: "Run a server on a temporary folder, which is removed when it stops. It needs nothing else installed.\n\n" +
			"Its upstreams are stand-ins: a Kafka broker and a schema registry inside the process, a topology file\n" +
			"and a rules file. The real checkers run against them. As with serve, an address other than\n" +
			"loopback needs PLUMBLINE_PASSWORD.",
		Example: "  plumbline demo\n  plumbline demo --listen 127.0.0.1:0 --http 127.0.0.1:0    # on any free ports",
		RunE: func(cmd *cobra.Command, _ []string) error {
			config.Password = os.Getenv("PLUMBLINE_PASSWORD")
			config.Log = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: slog.LevelWarn}))
			// Closing the terminal must remove the folder too.
			ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGHUP)
			defer stop()
			return demo.Run(ctx, config, cmd.OutOrStdout())
		},
	}
	cmd.Flags().StringVar(&config.Listen, "listen", defaultListen, "the `address` for PostgreSQL clients")
	cmd.Flags().StringVar(&config.HTTP, "http", defaultHTTP, "the `address` for HTTP, or off")
	return cmd
}
