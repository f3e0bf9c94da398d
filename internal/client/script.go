package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/terminal"
	"github.com/plumbline-db/plumbline/internal/textfile"
)

// ErrStatementFailed ends a script whose error has been printed.
var ErrStatementFailed = errors.New("a statement failed")

// A Shell runs scripts. Answers go to Out, and notices and errors to Err.
type Shell struct {
	Conn   *pgconn.PgConn
	Format Format
	// In is what COPY FROM STDIN reads.
	In       io.Reader
	Out, Err io.Writer
}

// Run sends a script one statement at a time, up to the first that fails.
func (s *Shell) Run(ctx context.Context, script string) error {
	statements, err := lex.Split(script)
	if err != nil {
		statements = []lex.Statement{{Text: script}} // the server says what is wrong, and where
	}
	for _, statement := range statements {
		err := s.run(ctx, statement.Text)
		if failure, failed := errors.AsType[*pgconn.PgError](err); failed {
			return s.report(failure, script, statement, len(statements) > 1)
		} else if err != nil && s.Conn.IsClosed() {
			return fmt.Errorf("lost the connection to the server: %w", err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (s *Shell) report(failure *pgconn.PgError, script string, statement lex.Statement, oneOfSeveral bool) error {
	place := pointAt(script, statement, int(failure.Position))
	if place == "" && oneOfSeveral {
		line, _ := textfile.Position(script, statement.Start)
		place = fmt.Sprintf("In the statement that starts on line %d.\n", line)
	}
	fmt.Fprint(s.Err, describe(failure, place))
	if s.Conn.IsClosed() {
		return errors.New("the server closed the connection")
	}
	return ErrStatementFailed
}

func (s *Shell) run(ctx context.Context, statement string) error {
	switch copyEnd(statement) {
	case "STDIN":
		tag, err := s.Conn.CopyFrom(ctx, s.In, statement)
		if err == nil {
			s.printTag(tag)
		}
		return err
	case "STDOUT":
		_, err := s.Conn.CopyTo(ctx, copyWriter{s.Out}, statement)
		return err
	}
	answers := s.Conn.Exec(ctx, statement)
	for answers.NextResult() {
		reader := answers.ResultReader()
		columns := slices.Clone(reader.FieldDescriptions()) // Read keeps them only if there is a row
		result := reader.Read()
		result.FieldDescriptions = columns
		if result.Err != nil {
			break // Close returns it
		}
		if len(result.FieldDescriptions) == 0 {
			s.printTag(result.CommandTag)
		} else if _, err := io.WriteString(s.Out, s.Format.render(result, terminal.Is(s.Out))); err != nil {
			return errors.Join(err, answers.Close())
		}
	}
	return answers.Close()
}

// printTag keeps tags out of what programs read.
func (s *Shell) printTag(tag pgconn.CommandTag) {
	if s.Format == Table && tag.String() != "" {
		fmt.Fprintln(s.Out, terminal.Line(tag.String()))
	}
}

// copyEnd returns STDIN or STDOUT for a COPY that needs the protocol's copy mode, and otherwise "".
func copyEnd(statement string) string {
	scanner := lex.Scanner{Text: statement}
	previous, err := scanner.Next()
	if err != nil || !previous.Is("COPY") {
		return ""
	}
	for {
		token, err := scanner.Next()
		switch {
		case err != nil || token.Kind == lex.End:
			return ""
		case previous.Is("FROM") && token.Is("STDIN"):
			return "STDIN"
		case previous.Is("TO") && token.Is("STDOUT"):
			return "STDOUT"
		}
		previous = token
	}
}

// A copyWriter is given a row at a time. It passes on exactly that, except to a terminal.
type copyWriter struct{ out io.Writer }

func (w copyWriter) Write(row []byte) (int, error) {
	if !terminal.Is(w.out) {
		return w.out.Write(row)
	}
	fields := strings.Split(string(row), "\t")
	for i, field := range fields {
		fields[i] = terminal.Lines(field)
	}
	_, err := io.WriteString(w.out, strings.Join(fields, "\t"))
	return len(row), err
}

// DescribeNotice words a notice or a warning as psql does.
func DescribeNotice(notice *pgconn.Notice) string {
	return terminal.Lines(notice.Severity+": "+notice.Message+"\n") + supplements(notice.Detail, notice.Hint)
}

func describe(e *pgconn.PgError, place string) string {
	return terminal.Lines(fmt.Sprintf("%s: %s (SQLSTATE %s)\n", e.Severity, e.Message, e.Code)) + place + supplements(e.Detail, e.Hint)
}

func supplements(detail, hint string) (text string) {
	if detail != "" {
		text += "DETAIL: " + detail + "\n"
	}
	if hint != "" {
		text += "HINT: " + hint + "\n"
	}
	return terminal.Lines(text)
}

var mayHoldSecret = regexp.MustCompile(`(?i)secret|password`)

// pointAt shows the place of an error. position counts the statement's characters from 1, and is 0 if there is no place.
func pointAt(script string, statement lex.Statement, position int) string {
	if position < 1 {
		return ""
	}
	characters := []rune(statement.Text)
	offset := len(string(characters[:min(position-1, len(characters))]))
	line, column := textfile.Position(script, statement.Start+offset)
	if mayHoldSecret.MatchString(statement.Text) {
		return fmt.Sprintf("LINE %d, COLUMN %d\n", line, column)
	}
	const shown = 60 // characters on either side
	text := strings.ReplaceAll(statement.Text, "\t", " ")
	before, after := []rune(text[strings.LastIndexAny(text[:offset], "\r\n")+1:offset]), text[offset:]
	if end := strings.IndexAny(after, "\r\n"); end >= 0 {
		after = after[:end]
	}
	if len(before) > shown {
		before = append([]rune("..."), before[len(before)-shown:]...)
	}
	if rest := []rune(after); len(rest) > shown {
		after = string(rest[:shown]) + "..."
	}
	lead := terminal.Line(fmt.Sprintf("LINE %d: %s", line, string(before)))
	return lead + terminal.Line(after) + "\n" + strings.Repeat(" ", terminal.Width(lead)) + "^\n"
}
