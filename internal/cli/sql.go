package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/spf13/cobra"

	"github.com/plumbline-db/plumbline/internal/client"
	"github.com/plumbline-db/plumbline/internal/terminal"
	"github.com/plumbline-db/plumbline/internal/textfile"
)

type sqlOptions struct {
	url, file string
	commands  []string
	format    client.Format
}

func sqlCommand() *cobra.Command {
	var options sqlOptions
	cmd := &cobra.Command{
		Use: "sql", Short: "Run SQL on a server, and print the answers", Args: noArgs,
		Long: "Run the statements of -c, of --file, or else of standard input, in one session, up to the first that fails.\n" +
			"Exits with 1 if a statement fails, and with 2 if the server cannot be reached or is lost.",
		Example: "  plumbline sql -c 'SHOW CONFORMANCE'\n" +
			"  plumbline sql --format json -c 'SELECT * FROM mz_source_schema_changes'\n" +
			"  plumbline sql --url postgres://ops@plumbline.internal:7432/plumbline --file sources.sql",
		RunE: func(cmd *cobra.Command, _ []string) error { return options.run(cmd) },
	}
	cmd.Flags().StringArrayVarP(&options.commands, "command", "c", nil, "the `SQL` to run; may be given more than once")
	cmd.Flags().StringVarP(&options.file, "file", "f", "", "a `file` of statements, or - for standard input")
	addURLFlag(cmd, &options.url)
	addChoice(cmd, &options.format, "format", "how rows are printed", client.Table, client.CSV, client.JSON)
	return cmd
}

func (o *sqlOptions) run(cmd *cobra.Command) error {
	if typed := cmd.Flags().Changed; typed("command") && !typed("file") { // the flag overrules the other's variable
		o.file = ""
	} else if typed("file") && !typed("command") {
		o.commands = nil
	}
	scripts, err := o.scripts(cmd.InOrStdin())
	if err != nil {
		return err
	}
	conn, err := client.Connect(cmd.Context(), o.url, func(n *pgconn.Notice) { fmt.Fprint(cmd.ErrOrStderr(), client.DescribeNotice(n)) })
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(context.Background()) }() // all is answered
	shell := client.Shell{Conn: conn, Format: o.format, In: cmd.InOrStdin(), Out: cmd.OutOrStdout(), Err: cmd.ErrOrStderr()}
	for _, script := range scripts {
		if err := shell.Run(cmd.Context(), script); errors.Is(err, client.ErrStatementFailed) {
			return errFindings
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (o *sqlOptions) scripts(stdin io.Reader) ([]string, error) {
	var data []byte
	var err error
	switch typed, isFile := stdin.(*os.File); {
	case len(o.commands) > 0 && o.file != "":
		return nil, errors.New("give either -c or --file")
	case len(o.commands) > 0:
		return o.commands, nil
	case o.file == "" && isFile && terminal.Is(typed):
		return nil, errors.New("give SQL with -c, with --file or on standard input; for a prompt, use psql")
	case o.file == "" || o.file == "-":
		data, err = io.ReadAll(stdin)
	default:
		data, err = os.ReadFile(o.file)
	}
	if err == nil {
		data, err = textfile.Decode(data)
	}
	return []string{string(data)}, err
}
