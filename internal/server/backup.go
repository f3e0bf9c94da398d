package server

import (
	"context"

	"github.com/plumbline-db/plumbline/internal/backup"
)

// serveBackups only warns if it fails, since some file systems hold no sockets.
func (s *Server) serveBackups() {
	stop, err := backup.Serve(s.config.DataDir, s.store, s.config.Log)
	if err != nil {
		s.config.Log.Warn("backups can be taken only while this server is stopped", "error", err)
		return
	}
	s.onStop(func(context.Context) error {
		stop()
		return nil
	})
}
