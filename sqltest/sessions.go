package sqltest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
)

// A session is one connection to a server.
type session interface {
	// run returns an error only if the server gave no answer.
	run(ctx context.Context, sql string) (outcome, error)
	// usable is false once the server has ended the session.
	usable() bool
	close()
}

// An outcome is a server's answer: for several statements, to the last that ran.
type outcome struct {
	columns  []column
	rows     [][]value
	affected int64
	notices  []message
	failure  *message
}

type column struct{ name, typeName string }

type value struct {
	text string
	null bool
}

// A message is an error or a notice.
type message struct{ severity, code, text, detail, hint string }

func (m message) String() string {
	text := fmt.Sprintf("%s %s: %s", m.severity, m.code, m.text)
	if m.detail != "" {
		text += "\nDETAIL: " + m.detail
	}
	if m.hint != "" {
		text += "\nHINT: " + m.hint
	}
	return text
}

// mainSession is the name by which `connect` and `connection` reach the server under test.
const mainSession = "default"

// sessions opens named sessions as they are needed.
type sessions struct {
	options Options
	urls    map[string]string
	open    map[string]session
}

func newSessions(options Options) *sessions {
	s := &sessions{options: options, urls: map[string]string{mainSession: options.URL}, open: map[string]session{}}
	maps.Copy(s.urls, options.extensions.Connections)
	return s
}

// run sends sql to the named session, or with no name to the main one.
func (s *sessions) run(ctx context.Context, name, sql string) (outcome, error) {
	if name == "" {
		name = mainSession
	}
	conn, err := s.get(ctx, name)
	if err != nil {
		return outcome{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	got, err := conn.run(ctx, sql)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return got, fmt.Errorf("no answer within %s: %w", s.options.Timeout, err)
	}
	return got, err
}

func (s *sessions) get(ctx context.Context, name string) (conn session, err error) {
	if conn, ok := s.open[name]; ok && conn.usable() {
		return conn, nil
	}
	s.close(name)
	url, ok := s.urls[name]
	if !ok {
		return nil, fmt.Errorf("unknown connection %q: open it first with \"connect %s [URL]\"", name, name)
	}
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	if strings.HasPrefix(url, "mysql://") {
		conn, err = openMySQL(ctx, url)
	} else {
		conn, err = openPostgres(ctx, url, s.options)
	}
	if err != nil {
		return nil, fmt.Errorf("connection %s: %w", name, err)
	}
	s.open[name] = conn
	return conn, nil
}

func (s *sessions) close(name string) {
	if conn, ok := s.open[name]; ok {
		conn.close()
		delete(s.open, name)
	}
}

func (s *sessions) closeAll() {
	for name := range s.open {
		s.close(name)
	}
}

// closeBroken forgets the sessions whose server has gone, so that their next
// use connects again. It follows a command, which may have restarted a server.
func (s *sessions) closeBroken(ctx context.Context) {
	for name := range s.open {
		if got, err := s.run(ctx, name, "SELECT 1"); err != nil || got.failure != nil && got.failure.severity == "FATAL" {
			s.close(name)
		}
	}
}
