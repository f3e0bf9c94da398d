// Package notify carries notifications from whoever publishes them to the sessions that LISTEN.
package notify

import (
	"sync"

	"github.com/plumbline-db/plumbline/pgwire"
)

// A Listener receives notifications. Notify must not block, or call the Hub.
type Listener interface {
	Notify(pgwire.Notification)
}

// A Hub knows who listens to which channel. The zero value is ready, and it is safe for concurrent use.
type Hub struct {
	mu       sync.Mutex
	channels map[string]map[Listener]struct{}
}

// Publish sends a notification from the server itself. It never waits for a client.
func (h *Hub) Publish(channel, payload string) {
	h.Send(pgwire.Notification{Channel: channel, Payload: payload})
}

// Send delivers notifications. Every listener sees those of different calls in the same order.
func (h *Hub) Send(notifications ...pgwire.Notification) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, n := range notifications {
		for l := range h.channels[n.Channel] {
			l.Notify(n)
		}
	}
}

// Listen subscribes l to a channel, unless it already is.
func (h *Hub) Listen(channel string, l Listener) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.channels == nil {
		h.channels = map[string]map[Listener]struct{}{}
	}
	if h.channels[channel] == nil {
		h.channels[channel] = map[Listener]struct{}{}
	}
	h.channels[channel][l] = struct{}{}
}

// Unlisten ends a subscription, if there is one.
func (h *Hub) Unlisten(channel string, l Listener) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if delete(h.channels[channel], l); len(h.channels[channel]) == 0 {
		delete(h.channels, channel)
	}
}
