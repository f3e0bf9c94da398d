package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/plumbline-db/plumbline/sqltest"
)

const defaultURL = "postgres://plumbline@" + defaultListen + "/plumbline"

func sltCommand() *cobra.Command {
	var options sqltest.Options
	cmd := &cobra.Command{
		Use: "slt FILE...", Short: "Run sqllogictest files against a server", Args: cobra.MinimumNArgs(1),
		Long:    "Run sqllogictest files against a server. Exits with 1 if a record fails, and with 2 if a file cannot be run.",
		Example: "  plumbline slt tests/*.slt\n  plumbline slt --rewrite --url postgres://me@staging:7432/plumbline drift.slt",
		RunE: func(cmd *cobra.Command, paths []string) (outcome error) {
			options.Password = os.Getenv("PLUMBLINE_PASSWORD")
			for _, path := range paths {
				report, err := sqltest.RunFile(cmd.Context(), path, options)
				for _, failure := range report.Failures {
					cmd.Println(failure.String())
					outcome = errFindings
				}
				if err != nil {
					return err
				}
				cmd.Printf("%s: %d passed, %d failed, %d skipped, %d rewritten\n",
					path, report.Passed, len(report.Failures), report.Skipped, report.Rewritten)
			}
			return outcome
		},
	}
	addURLFlag(cmd, &options.URL)
	cmd.Flags().BoolVar(&options.Rewrite, "rewrite", false, "store the actual results in the files")
	cmd.Flags().BoolVar(&options.Extended, "extended", false, "use the extended query protocol")
	return cmd
}
