package doctest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

// A reader follows one page from top to bottom, in one session of a fresh server.
type reader struct {
	t         *testing.T
	server    *testserver.Plumbline
	session   *pgconn.PgConn
	authority *testserver.Authority
	// patience is how long an answer may take to become the one that is shown.
	patience time.Duration

	// upstreams run a statement, by the name that follows "-- On".
	upstreams map[string]func(sql string)
	// addresses give the stand-in for each address in the page.
	addresses map[string]string
	// cues do what a comment says that somebody does.
	cues map[string]func()
}

func newReader(t *testing.T) *reader {
	authority := testserver.NewAuthority(t)
	environment := []string{"SSL_CERT_FILE=" + authority.CertFile, "PLUMBLINE_SECRET_SHOP=text"}
	server := testserver.StartPlumbline(t, testserver.PlumblineOptions{Env: environment})
	server.Exec(t, "ALTER SYSTEM SET source_check_interval = '200ms'")
	return &reader{
		t: t, server: server, session: server.Connect(t).PgConn(), authority: authority, patience: time.Minute,
		upstreams: map[string]func(string){}, addresses: map[string]string{}, cues: map[string]func(){},
	}
}

// follow stops at the first error, which begins with a line number.
func (r *reader) follow(p page) error {
	for _, b := range p.blocks {
		line, err := b.start, error(nil)
		switch {
		case b.isSQL():
			line, err = r.runBlock(b)
		case b.language == "diff" && b.label != "":
			err = r.patch(b)
		case b.language != "sql" && b.label != "":
			r.save(b.label, b.text())
		}
		if err != nil {
			return fmt.Errorf("%d: %w", line, err)
		}
	}
	return nil
}

func (r *reader) path(name string) string { return filepath.Join(r.server.Options.FilesDir, name) }

func (r *reader) save(name, text string) {
	must(r.t, os.WriteFile(r.path(name+".new"), []byte(text), 0o600))
	must(r.t, os.Rename(r.path(name+".new"), r.path(name)))
}

// patch applies one hunk, which has no header, to the file that the block's label names.
func (r *reader) patch(b block) error {
	var before, after string
	for _, line := range b.lines {
		if !strings.HasPrefix(line, "+") {
			before += line[min(1, len(line)):] + "\n"
		}
		if !strings.HasPrefix(line, "-") {
			after += line[min(1, len(line)):] + "\n"
		}
	}
	text, err := os.ReadFile(r.path(b.label))
	if err != nil || !strings.Contains(string(text), before) {
		return fmt.Errorf("%s has no %q", b.label, before)
	}
	r.save(b.label, strings.Replace(string(text), before, after, 1))
	return nil
}

func (r *reader) runBlock(b block) (line int, err error) {
	steps, err := b.steps()
	if err != nil {
		return steps[len(steps)-1].line, err
	}
	for _, s := range steps {
		if err := r.run(s); err != nil {
			return s.line, err
		}
	}
	return 0, nil
}

func (r *reader) run(s step) (err error) {
	switch {
	case r.cues[s.comment] != nil:
		r.cues[s.comment]()
	case s.sql == "":
	case s.server == plumbline:
		if s.sql, err = r.redirect(s.sql); err == nil {
			err = r.await(s)
		}
	case r.upstreams[s.server] == nil:
		err = fmt.Errorf("the page's scene has no %s", s.server)
	default:
		r.upstreams[s.server](s.sql)
	}
	return err
}

var (
	definesConnection = regexp.MustCompile(`(?i)^\s*(CREATE|ALTER)\s+(OR\s+REPLACE\s+)?CONNECTION\b`)
	address           = regexp.MustCompile(`(?i)\b(HOST|URL|BROKERS?)\b[\s=(]*('[^']*'|[^\s,)]+)(,\s*PORT[\s=]+\d+)?`)
)

// redirect never lets an example dial the host that it names.
func (r *reader) redirect(sql string) (redirected string, err error) {
	if !definesConnection.MatchString(sql) {
		return sql, nil
	}
	redirected = address.ReplaceAllStringFunc(sql, func(written string) string {
		if r.addresses[written] == "" {
			err = fmt.Errorf("the page's scene has no stand-in for %s", written)
		}
		return r.addresses[written]
	})
	return redirected, err
}

// await repeats a statement until it gives the rows that the page shows, since checks and reports run by themselves.
func (r *reader) await(s step) error {
	for deadline := time.Now().Add(r.patience); ; time.Sleep(50 * time.Millisecond) {
		results, err := r.session.Exec(r.t.Context(), s.sql).ReadAll()
		if err != nil || s.rows == nil {
			return err
		}
		got := s.render(results[len(results)-1])
		if slices.Equal(got, s.rows) {
			return nil
		}
		if !time.Now().Before(deadline) {
			return fmt.Errorf("got %q, and the page shows %q", got, s.rows)
		}
	}
}

func (s step) render(result *pgconn.Result) (lines []string) {
	for _, row := range result.Rows {
		if !s.expanded {
			lines = append(lines, squeezed(string(bytes.Join(row, []byte(" | ")))))
			continue
		}
		for i, column := range result.FieldDescriptions {
			if slices.ContainsFunc(s.rows, func(shown string) bool { return strings.HasPrefix(shown, column.Name+" |") }) {
				lines = append(lines, squeezed(column.Name+" | "+string(row[i])))
			}
		}
	}
	return lines
}
