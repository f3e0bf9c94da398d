// Package cli is the plumbline command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/plumbline-db/plumbline/internal/buildinfo"
	"github.com/plumbline-db/plumbline/internal/server"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/terminal"
	"github.com/plumbline-db/plumbline/migrations"
)

// Exit codes.
const (
	exitFindings = 1 // the command ran, and found what it looks for
	exitFailure  = 2 // it could not run
)

// These end a command that has already printed its findings, or why it could not run.
var (
	errFindings = errors.New("findings")
	errReported = errors.New("failure")
)

// Run runs a command line, without the program's name, and returns its exit code. A server stops when ctx ends.
func Run(ctx context.Context, args []string, plugins server.Plugins, stdout, stderr io.Writer) int {
	root := Root(plugins)
	root.SetArgs(append([]string{}, args...)) // nil would mean the process's own
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, errFindings):
		return exitFindings
	case errors.Is(err, errReported):
		return exitFailure
	case interrupted(ctx, err):
		fmt.Fprintln(stderr, "plumbline: interrupted")
		return exitFailure
	default:
		// cobra indents its suggestions with tabs.
		fmt.Fprintln(stderr, "plumbline:", terminal.Lines(strings.TrimSpace(strings.ReplaceAll(err.Error(), "\n\t", "\n  "))))
		return exitFailure
	}
}

// interrupted reports whether a signal is why a command failed.
func interrupted(ctx context.Context, err error) bool {
	return ctx.Err() != nil && (errors.Is(err, context.Cause(ctx)) || errors.Is(err, context.Canceled) || sqlerr.Is(err, sqlerr.QueryCanceled))
}

// Root returns the tree of commands.
func Root(plugins server.Plugins) *cobra.Command {
	root := &cobra.Command{
		Use:   "plumbline",
		Short: "Tells you, in SQL, where your data infrastructure differs from what you declared",
		Long: "Plumbline tells you, in SQL, where your data infrastructure differs from what you declared.\n\n" +
			"Every flag is also an environment variable: --data-dir is PLUMBLINE_DATA_DIR. The flag wins.",
		Example: "  plumbline serve --init sources.sql\n  plumbline sql -c 'SHOW SOURCES'\n  plumbline check\n" +
			"  source <(plumbline completion bash)",
		Version: version(), SilenceUsage: true, SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return readEnvironment(cmd.Flags()) },
	}
	root.SetVersionTemplate("{{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(serveCommand(plugins), demoCommand(plugins), sltCommand(), versionCommand())
	root.AddCommand(sqlCommand(), checkCommand(plugins), backupCommand(), restoreCommand())
	for _, cmd := range root.Commands() {
		addCompletions(cmd)
	}
	return root
}

// Variable returns the environment variable that stands for a flag.
func Variable(flag string) string {
	return "PLUMBLINE_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// readEnvironment leaves Changed alone, so that a command can tell what was typed.
func readEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		value := os.Getenv(Variable(flag.Name))
		if value == "" || flag.Changed {
			return
		}
		if invalid := flag.Value.Set(value); invalid != nil {
			err = fmt.Errorf("%s is not a valid %s: %w; see --%s in --help", Variable(flag.Name), flag.Value.Type(), invalid, flag.Name)
		}
	})
	return err
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version and the catalog format", Args: noArgs,
		Example: "  plumbline version",
		Run:     func(cmd *cobra.Command, _ []string) { cmd.Println(version()) },
	}
}

// version is also read by make dist, which names the archive after its second word.
func version() string {
	return fmt.Sprintf("plumbline %s (catalog format %d)", buildinfo.Version, migrations.Latest())
}
