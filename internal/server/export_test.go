package server

import "github.com/plumbline-db/plumbline/internal/session"

// SessionOf opens a session of any role.
func (s *Standalone) SessionOf(role string) (*session.Local, error) { return s.server.Local(role) }
