package session

import (
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/types"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/pgwire"
)

// ServerChannel is the channel on which the server announces changes. Clients cannot notify it, so listeners can trust it.
const ServerChannel = "plumbline"

const (
	maxChannels = 1000
	maxOutbox   = 1000 // notifications in one transaction
	maxPayload  = 7999
)

func (s *Session) listen(channel string) error {
	switch {
	case s.conn == nil:
		return errNoClient("LISTEN")
	case slices.Contains(s.channels, channel):
		return nil
	case len(s.channels) >= maxChannels:
		return tooMany("channels", maxChannels, "UNLISTEN those that are no longer needed.")
	}
	s.channels = append(slices.Clip(s.channels), channel)
	return nil
}

// unlisten takes an empty name for all channels.
func (s *Session) unlisten(channel string) error {
	s.channels = slices.DeleteFunc(slices.Clone(s.channels), func(c string) bool { return c == channel || channel == "" })
	return nil
}

// subscribe tells the hub of a change in the channels that the session listens to.
func (s *Session) subscribe(before, after []string) {
	if slices.Equal(before, after) {
		return
	}
	for _, channel := range before {
		if !slices.Contains(after, channel) {
			s.handler.config.Hub.Unlisten(channel, s.conn)
		}
	}
	for _, channel := range after {
		s.handler.config.Hub.Listen(channel, s.conn)
	}
}

// post queues a notification until the commit. As in PostgreSQL, a transaction sends no two alike.
func (s *Session) post(channel, payload string) error {
	n := pgwire.Notification{Sender: s.id(), Channel: channel, Payload: payload}
	switch {
	case channel == "":
		return sqlerr.New(sqlerr.InvalidParameterValue, "channel name cannot be empty")
	case len(channel) > types.MaxNameLength:
		return sqlerr.New(sqlerr.InvalidParameterValue, "channel name too long")
	case len(payload) > maxPayload:
		return sqlerr.New(sqlerr.InvalidParameterValue, "payload string too long")
	case channel == ServerChannel:
		return sqlerr.New(sqlerr.InsufficientPrivilege, `only the server notifies the channel "%s"`, channel).WithHint("Use another channel.")
	case slices.Contains(s.outbox, n):
		return nil
	case len(s.outbox) >= maxOutbox:
		return tooMany("notifications in one transaction", maxOutbox, "COMMIT sooner.")
	}
	s.outbox = append(s.outbox, n) // a savepoint's shorter slice is not disturbed
	return nil
}

func (s *Session) sendOutbox() {
	if len(s.outbox) > 0 {
		s.handler.config.Hub.Send(s.outbox...)
		s.outbox = nil
	}
}
