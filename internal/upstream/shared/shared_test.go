package shared

import (
	"slices"
	"testing"

	"github.com/plumbline-db/plumbline/sources"
)

func TestOneClientPerRevisionUntilItsLastRelease(t *testing.T) {
	var log []string
	clients := Clients[string]{
		Open: func(c sources.Connection) (string, error) {
			log = append(log, "open "+c.Revision)
			return c.Revision, nil
		},
		Close: func(client string) { log = append(log, "close "+client) },
	}
	acquire := func(revision string) func() {
		client, release, err := clients.Acquire(sources.Connection{ID: "u1", Revision: revision})
		if err != nil || client != revision {
			t.Fatalf("got %q, %v", client, err)
		}
		return release
	}
	first, second, newer := acquire("a"), acquire("a"), acquire("b")
	first()
	first()
	newer()
	second()
	acquire("a")
	if want := []string{"open a", "open b", "close b", "close a", "open a"}; !slices.Equal(log, want) {
		t.Errorf("got %q, want %q", log, want)
	}
}
