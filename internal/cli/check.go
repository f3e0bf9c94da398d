package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/plumbline-db/plumbline/internal/gate"
	"github.com/plumbline-db/plumbline/internal/server"
	"github.com/plumbline-db/plumbline/internal/terminal"
	"github.com/plumbline-db/plumbline/sources"
)

type checkOptions struct {
	url, baseline, format string
	update                bool
	threshold             gate.Threshold
	// standalone has an Init when the check needs no server.
	standalone server.Config
}

func checkCommand(plugins server.Plugins) *cobra.Command {
	options := checkOptions{standalone: server.Config{Plugins: plugins}}
	cmd := &cobra.Command{
		Use: "check", Short: "Check every source and topology once, for a CI job", Args: noArgs,
		Long: "Check every source and topology once: those of the server at --url, or, with no server, those that --init declares,\n" +
			"against the baselines in a file that you commit.\n\n" +
			"Exits with 0 if nothing reaches --fail-on, with 1 if something does, and with 2 if anything could not be checked,\n" +
			"which includes a source with no baseline. breaking means a breaking change, a violation whose outlook is not wait,\n" +
			"or a declared zone that applies to nothing.",
		Example: "  plumbline check\n" +
			"  plumbline check --init sources.sql --baseline baseline.json --update-baseline\n" +
			"  plumbline check --init sources.sql --baseline baseline.json --fail-on any --format json",
		RunE: func(cmd *cobra.Command, _ []string) error { return options.run(cmd) },
	}
	flags := cmd.Flags()
	addURLFlag(cmd, &options.url)
	flags.StringVar(&options.standalone.Init, "init", "", "a `file` of statements that declares what to check, in place of a server")
	flags.StringVar(&options.standalone.FilesDir, "files-dir", ".", "the only `folder` that --init may read files from")
	flags.StringVar(&options.baseline, "baseline", "", "the `file` of baselines that the sources of --init are compared with")
	flags.BoolVar(&options.update, "update-baseline", false, "write the upstreams' present schemas to --baseline")
	addChoice(cmd, &options.threshold, "fail-on", "which findings fail the check", gate.Breaking, gate.Any)
	addChoice(cmd, &options.format, "format", "how the report is printed", "table", "json")
	addUpstreamLimitFlags(cmd)
	return cmd
}

func (o *checkOptions) run(cmd *cobra.Command) error {
	if err := o.chooseMode(cmd.Flags().Changed("url"), cmd.Flags().Changed("init")); err != nil {
		return err
	}
	check := o.checkServer
	if o.standalone.Init != "" {
		check = o.checkStandalone
	}
	report, err := check(cmd.Context(), cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	if _, err := io.WriteString(cmd.OutOrStdout(), o.render(report)); err != nil {
		return err
	}
	return map[gate.Result]error{gate.Findings: errFindings, gate.Unchecked: errReported}[report.Result]
}

// chooseMode lets the command line overrule the environment, which may have a server's PLUMBLINE_INIT or PLUMBLINE_URL.
func (o *checkOptions) chooseMode(urlTyped, initTyped bool) error {
	if urlTyped && !initTyped {
		o.standalone.Init = ""
	}
	switch alone := o.standalone.Init != ""; {
	case alone && (urlTyped || !initTyped && o.url != defaultURL):
		return errors.New("give either --url, to check a server, or --init, to check without one")
	case !alone && (o.baseline != "" || o.update):
		return errors.New("--baseline and --update-baseline go with --init; a server keeps its own baselines")
	case o.update && o.baseline == "":
		return errors.New("--update-baseline needs --baseline FILE")
	case o.update:
		o.threshold = gate.Nothing
	}
	return nil
}

func (o *checkOptions) checkServer(ctx context.Context, stderr io.Writer) (*gate.Report, error) {
	return o.judge(ctx, stderr, gate.Gate{Open: gate.Remote(o.url), NoBaseline: &gate.Failure{
		Message: "it had no baseline, so there was nothing to compare with", Hint: "This check has taken one. Check again.",
	}})
}

func (o *checkOptions) checkStandalone(ctx context.Context, stderr io.Writer) (*gate.Report, error) {
	baselines, err := o.readBaselines()
	if err != nil {
		return nil, err
	}
	o.standalone.Log = logOptions{level: "warn"}.install(stderr)
	alone, err := server.StartStandalone(ctx, o.standalone, baselines)
	if err != nil {
		return nil, err
	}
	defer alone.Stop()
	g := gate.Gate{Open: gate.Local(alone.Session), SourcesOnly: o.update}
	g.Vet = func(source string) error { return alone.RequireNamed(source, o.update) }
	if !o.update {
		warnOfUnused(stderr, baselines, alone.Baselines())
		g.NoBaseline = &gate.Failure{Message: "it has no baseline", Hint: "Run with --baseline FILE --update-baseline, and commit that file."}
	}
	report, err := o.judge(ctx, stderr, g)
	if err == nil && o.update && report.Result == gate.Clean {
		if baselines, err = alone.AcceptAll(); err == nil {
			err = gate.WriteBaselines(o.baseline, baselines)
		}
	}
	return report, err
}

func (o *checkOptions) readBaselines() (baselines gate.Baselines, err error) {
	if o.baseline != "" {
		baselines, err = gate.ReadBaselines(o.baseline)
	}
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && o.update:
		return nil, nil
	case missing:
		return nil, fmt.Errorf("%s does not exist; run with --update-baseline, and commit it", o.baseline)
	}
	return baselines, err
}

func (o *checkOptions) judge(ctx context.Context, stderr io.Writer, g gate.Gate) (*gate.Report, error) {
	g.Progress = terminal.StartProgress(stderr)
	defer g.Progress.Stop()
	report, err := g.Run(ctx)
	if err == nil {
		report.Judge(o.threshold)
	}
	return report, err
}

// warnOfUnused names what the file has and --init does not watch, since nothing is compared with it.
func warnOfUnused(stderr io.Writer, filed, used gate.Baselines) {
	for _, name := range slices.Sorted(maps.Keys(filed)) {
		baseline, declared := used[name]
		if !declared {
			fmt.Fprintf(stderr, "WARNING: --init declares no source %q; --update-baseline removes its baseline\n", name)
			continue
		}
		watched := map[sources.TableName]bool{}
		for _, table := range baseline.Tables {
			watched[table.TableName] = true
		}
		for _, table := range filed[name].Tables {
			if !watched[table.TableName] {
				fmt.Fprintf(stderr, "WARNING: source %q does not watch %q; --update-baseline removes its baseline\n", name, table.TableName)
			}
		}
	}
}

func (o *checkOptions) render(report *gate.Report) string {
	switch {
	case o.format == "json":
		return report.JSON()
	case !o.update:
		return report.Text() + "\n" + report.Summary(o.threshold) + "\n"
	case report.Result == gate.Clean:
		return report.Text() + "\nWrote " + o.baseline + ".\n"
	}
	return report.Text() + "\n" + o.baseline + " was not written, since not every source could be checked.\n"
}
