package cli

import (
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/plumbline-db/plumbline/internal/buildinfo"
	"github.com/plumbline-db/plumbline/internal/server"
)

const defaultListen = "127.0.0.1:7432"

func serveCommand(plugins server.Plugins) *cobra.Command {
	config := server.Config{Plugins: plugins}
	cmd := &cobra.Command{
		Use: "serve", Short: "Run the server", Args: cobra.NoArgs,
		Long: "Run the server. The database and the first administrator are both called plumbline.\n\n" +
			"Until a password exists, the server trusts loopback and listens nowhere else.\n" +
			"PLUMBLINE_PASSWORD sets the first administrator's.",
		Example: "  plumbline serve\n  PLUMBLINE_PASSWORD=... plumbline serve --listen :7432 --data-dir /var/lib/plumbline --init sources.sql",
		RunE: func(cmd *cobra.Command, _ []string) error {
			config.Password = os.Getenv("PLUMBLINE_PASSWORD")
			config.Log = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
			return serve(cmd, config)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&config.Listen, "listen", defaultListen, "the `address` for PostgreSQL clients")
	flags.StringVar(&config.HTTP, "http", "127.0.0.1:7480", "the `address` for HTTP, or off")
	flags.StringVar(&config.DataDir, "data-dir", "./plumbline-data", "the `folder` of the catalog and the secrets' key")
	flags.StringVar(&config.FilesDir, "files-dir", ".", "the only `folder` that statements may read files from")
	flags.StringVar(&config.Init, "init", "", "a `file` of statements to run at each start")
	flags.StringVar(&config.Parameters, "parameters", "", "a rules `file`, or the URL of an OFREP flag service")
	flags.StringVar(&config.ParametersToken, "parameters-token", "", "the flag service's bearer `token`; better given in the environment")
	flags.DurationVar(&config.ParametersInterval, "parameters-interval", 0, "the time between syncs (default 1s for a file, 5s for a service)")
	flags.StringVar(&config.TLSCert, "tls-cert", "", "a PEM `file` with the certificate for both ports")
	flags.StringVar(&config.TLSKey, "tls-key", "", "a PEM `file` with its private key")
	addLimitFlags(cmd, &config)
	return cmd
}

func serve(cmd *cobra.Command, config server.Config) error {
	s, err := server.Start(cmd.Context(), config)
	if err != nil {
		return err
	}
	config.Log.Info("ready", "version", buildinfo.Version, "listen", s.SQLAddr(), "http", s.HTTPAddr())
	<-cmd.Context().Done()
	config.Log.Info("stopping")
	return s.Stop()
}
