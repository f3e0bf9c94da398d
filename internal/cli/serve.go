package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/plumbline-db/plumbline/internal/buildinfo"
	"github.com/plumbline-db/plumbline/internal/server"
)

const (
	defaultListen = "127.0.0.1:7432"
	defaultHTTP   = "127.0.0.1:7480"
)

func serveCommand(plugins server.Plugins) *cobra.Command {
	config := server.Config{Plugins: plugins}
	var logs *logOptions
	cmd := &cobra.Command{
		Use: "serve", Short: "Run the server", Args: noArgs,
		Long: "Run the server. The database and the first administrator are both called plumbline.\n\n" +
			"Until a password exists, the server trusts loopback and listens nowhere else.\n" +
			"PLUMBLINE_PASSWORD sets the first administrator's.",
		Example: "  plumbline serve\n  PLUMBLINE_PASSWORD=... plumbline serve --listen :7432 --data-dir /var/lib/plumbline --init sources.sql",
		RunE: func(cmd *cobra.Command, _ []string) error {
			config.Password = os.Getenv("PLUMBLINE_PASSWORD")
			config.Log = logs.install(cmd.ErrOrStderr())
			err := serve(cmd, config)
			if err != nil && logs.format == "json" {
				config.Log.Error("the server failed", "error", err)
				return errReported
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&config.Listen, "listen", defaultListen, "the `address` for PostgreSQL clients")
	flags.StringVar(&config.HTTP, "http", defaultHTTP, "the `address` for HTTP, or off")
	addDataDirFlag(cmd, &config.DataDir)
	flags.StringVar(&config.FilesDir, "files-dir", ".", "the only `folder` that statements may read files from")
	flags.StringVar(&config.Init, "init", "", "a `file` of statements to run at each start")
	flags.StringVar(&config.Parameters, "parameters", "", "a rules `file`, or the URL of an OFREP flag service")
	flags.StringVar(&config.ParametersToken, "parameters-token", "", "the flag service's bearer `token`; better given in the environment")
	flags.Var((*positiveDuration)(&config.ParametersInterval), "parameters-interval", "the time between syncs (default 1s for a file, 5s for a service)")
	flags.StringVar(&config.TLSCert, "tls-cert", "", "a PEM `file` with the certificate for both ports")
	flags.StringVar(&config.TLSKey, "tls-key", "", "a PEM `file` with its private key")
	addLimitFlags(cmd, &config)
	logs = addLogFlags(cmd)
	return cmd
}

func serve(cmd *cobra.Command, config server.Config) error {
	s, err := server.Start(cmd.Context(), config)
	if interrupted(cmd.Context(), err) {
		config.Log.Info("stopping")
		return nil
	} else if err != nil {
		return err
	}
	web := "off"
	if s.HTTPAddr() != nil {
		web = s.HTTPAddr().String()
	}
	config.Log.Info("ready", "version", buildinfo.Version, "listen", s.SQLAddr().String(), "http", web)
	<-cmd.Context().Done()
	config.Log.Info("stopping")
	return s.Stop()
}
