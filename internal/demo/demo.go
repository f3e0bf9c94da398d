// Package demo runs a server on a temporary folder, against stand-in upstreams in which something has gone wrong.
// The stand-ins only hold facts. Every finding comes from the server's own checkers, reporter and sync.
package demo

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/plumbline-db/plumbline/internal/roles"
	"github.com/plumbline-db/plumbline/internal/server"
)

var (
	//go:embed setup.sql
	setupSQL string
	//go:embed rules.yaml
	rulesFile []byte
)

// repairInterval is how often the stand-in database moves a misplaced range.
const repairInterval = 10 * time.Second

// Run serves until ctx ends, and then removes all that it made. It sets the config's folders and parameters.
func Run(ctx context.Context, config server.Config, out io.Writer) (err error) {
	folder, err := os.MkdirTemp("", "plumbline-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	config.FilesDir, config.DataDir, config.Parameters = folder, filepath.Join(folder, "data"), filepath.Join(folder, "rules.yaml")
	database := newDatabase(filepath.Join(folder, "prod.json"))
	if err := errors.Join(os.WriteFile(config.Parameters, rulesFile, 0o600), database.save()); err != nil {
		return err
	}
	stream, err := startStream()
	if err != nil {
		return err
	}
	defer stream.close()
	s, err := server.Start(ctx, config)
	if err != nil {
		return unlessStopped(ctx, err)
	}
	defer func() { err = errors.Join(err, s.Stop()) }()

	if err := stage(ctx, s, stream, database); err != nil {
		return unlessStopped(ctx, err)
	}
	if err := greet(ctx, out, s, folder); err != nil {
		return unlessStopped(ctx, err)
	}
	return database.repairUntil(ctx)
}

// unlessStopped drops an error that came of being told to stop.
func unlessStopped(ctx context.Context, err error) error {
	select {
	case <-ctx.Done():
		return nil
	default:
		return err
	}
}

// stage declares everything while the upstreams are sound, and then lets them move.
func stage(ctx context.Context, s *server.Server, stream *stream, database *database) error {
	local, err := s.Local(roles.FirstName)
	if err != nil {
		return err
	}
	defer local.Close()
	for _, step := range []struct {
		upstream func() error
		sql      string
	}{
		{func() error { return stream.register(baselines) }, stream.connectionsSQL() + setupSQL},
		{func() error { return stream.register(reviewed) }, "ALTER SOURCE orders CHECK SCHEMA; ALTER SOURCE orders ACCEPT SCHEMA"},
		{func() error { return stream.register(unreviewed) }, "ALTER SOURCE orders CHECK SCHEMA; ALTER SOURCE clicks CHECK SCHEMA"},
		{database.rezone, "REFRESH TOPOLOGY prod"},
	} {
		if err := step.upstream(); err != nil {
			return fmt.Errorf("changing a stand-in: %w", err)
		}
		if err := local.Exec(ctx, step.sql); err != nil {
			return fmt.Errorf("setting up the demo: %w", err)
		}
	}
	return nil
}
