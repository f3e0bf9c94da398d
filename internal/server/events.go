package server

import (
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"slices"

	"github.com/plumbline-db/plumbline/internal/module"
	"github.com/plumbline-db/plumbline/internal/session"
)

// announce makes one log line and one notification of an event.
func (s *Server) announce(event module.Event) {
	var attributes []slog.Attr
	for _, name := range slices.Sorted(maps.Keys(event.Fields)) {
		attributes = append(attributes, slog.String(name, event.Fields[name]))
	}
	s.config.Log.LogAttrs(context.Background(), slog.LevelInfo, event.Kind, attributes...)

	fields := map[string]string{"event": event.Kind}
	maps.Copy(fields, event.Fields)
	payload, _ := json.Marshal(fields) // never fails on strings
	s.hub.Publish(session.ServerChannel, string(payload))
}
