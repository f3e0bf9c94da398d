package sqltest_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/sqltest"
)

// A stage is what surrounds a golden file: its Plumbline, upstreams and files,
// and the commands that work them. docs/testing.md lists those.
type stage struct {
	t          *testing.T
	plumbline  *testserver.Plumbline
	servers    map[string]restartable
	extensions sqltest.Extensions
}

type restartable interface {
	Start(testing.TB)
	Stop(testing.TB)
}

func newStage(t *testing.T, path string, plumbline *testserver.Plumbline) *stage {
	s := &stage{t: t, plumbline: plumbline, servers: map[string]restartable{"plumbline": plumbline}}
	doneBeforehand := func(context.Context, []string) error { return nil }
	s.extensions = sqltest.Extensions{
		Connections: map[string]string{},
		Variables: map[string]string{
			"files":          plumbline.Options.FilesDir,
			"plumbline.addr": plumbline.Addr(),
			"closed.port":    strconv.Itoa(testserver.FreePort(t)),
		},
		Commands: map[string]func(context.Context, []string) error{
			"require": doneBeforehand, "serve": doneBeforehand, "env": doneBeforehand,
			"restart": s.restart, "copy": s.copyFile, "remove": s.removeFile,
			"start": s.onServer(restartable.Start), "stop": s.onServer(restartable.Stop),
		},
	}
	if err := os.CopyFS(plumbline.Options.FilesDir, os.DirFS(strings.TrimSuffix(path, ".slt"))); !errors.Is(err, os.ErrNotExist) {
		must(t, err)
	}
	s.prepare(path)
	return s
}

// prepare acts on the lines that must take effect before Plumbline starts.
func (s *stage) prepare(path string) {
	text, err := os.ReadFile(path)
	must(s.t, err)
	expand := func(name string) string { return s.extensions.Variables[name] }
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		keyword, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		args := strings.Fields(os.Expand(rest, expand))
		switch keyword {
		case "require":
			s.require(strings.Join(args, " "))
		case "serve":
			s.plumbline.Options.Args = append(s.plumbline.Options.Args, args...)
		case "env":
			s.plumbline.Options.Env = append(s.plumbline.Options.Env, strings.Join(args, " "))
		case "statement", "query", "let":
			return
		}
	}
}

func (s *stage) require(upstream string) {
	t := s.t
	switch upstream {
	case "postgres":
		s.usePostgres(testserver.SharedPostgres(t))
	case "postgres dedicated":
		server := testserver.StartPostgres(t, testserver.PostgresOptions{})
		s.servers["postgres"] = server
		s.usePostgres(server)
	case "mysql":
		s.useMySQL(testserver.SharedMySQL(t))
	case "mysql dedicated":
		server := testserver.StartMySQL(t, testserver.MySQLOptions{})
		s.servers["mysql"] = server
		s.useMySQL(server)
	case "kafka":
		s.useKafka()
	default:
		t.Fatalf(`expected "require postgres|mysql [dedicated]" or "require kafka", got %q`, upstream)
	}
}

func (s *stage) usePostgres(server *testserver.Postgres) {
	db := server.NewDatabase(s.t)
	s.addUpstream("postgres", db.URL(), server.Port, db.Name, server.NewLogin(s.t))
}

// useMySQL grants SELECT, without which MySQL hides a schema.
func (s *stage) useMySQL(server *testserver.MySQL) {
	db, login := server.NewDatabase(s.t), server.NewLogin(s.t)
	db.Exec(s.t, fmt.Sprintf("GRANT SELECT ON %s.* TO %s", db.Name, login.Name))
	s.addUpstream("mysql", db.URL(), server.Port, db.Name, login)
}

func (s *stage) addUpstream(name, url string, port int, database string, login testserver.Login) {
	s.extensions.Connections[name] = url
	for field, value := range map[string]string{
		"url": url, "host": testserver.Host, "port": strconv.Itoa(port),
		"database": database, "user": login.Name, "password": login.Password,
	} {
		s.extensions.Variables[name+"."+field] = value
	}
}

func (s *stage) restart(_ context.Context, args []string) error {
	if len(args) != 0 {
		return errors.New("restart takes no argument: use stop and start for an upstream")
	}
	s.plumbline.Restart(s.t)
	return nil
}

func (s *stage) onServer(action func(restartable, testing.TB)) func(context.Context, []string) error {
	return func(_ context.Context, args []string) error {
		server, ok := s.servers[strings.Join(args, " ")]
		if !ok {
			return fmt.Errorf("expected plumbline, or an upstream required as dedicated; got %q", args)
		}
		action(server, s.t)
		return nil
	}
}

// copyFile replaces its target in one step, so that no reader sees half of it.
func (s *stage) copyFile(_ context.Context, args []string) error {
	if len(args) != 2 {
		return errors.New(`expected "copy FROM TO"`)
	}
	content, err := os.ReadFile(s.file(args[0]))
	if err != nil {
		return err
	}
	partial := s.file(args[1] + ".partial")
	if err := os.WriteFile(partial, content, 0o600); err != nil {
		return err
	}
	return os.Rename(partial, s.file(args[1]))
}

func (s *stage) removeFile(_ context.Context, args []string) error {
	if len(args) != 1 {
		return errors.New(`expected "remove FILE"`)
	}
	return os.Remove(s.file(args[0]))
}

func (s *stage) file(name string) string {
	return filepath.Join(s.plumbline.Options.FilesDir, name)
}
