package kafka

import (
	"maps"
	"strings"
	"sync"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sr"
)

// maxSeen bounds the ids kept for the keys or the values of a topic. More than this many are not schema ids but plain
// binary data that starts with a zero byte, and stop asking for checks.
const maxSeen = 256

// A schemaID is a registry's number for a schema, or its GUID.
type schemaID struct {
	number int
	guid   string
}

// A slot is the keys or the values of one topic.
type slot struct{ topic, part string }

type idSet map[schemaID]bool

// seenIDs remembers which schema ids a check has accounted for. It is safe for concurrent use.
type seenIDs struct {
	mu     sync.Mutex
	latest map[slot]idSet // what the last check found
	met    map[slot]idSet // what records have carried besides, since that last changed
}

// learn takes in a check's result. When a subject moves, ids met earlier are forgotten: a deleted version that is
// registered again keeps its id.
func (s *seenIDs) learn(lookUps []*lookUp) {
	latest := map[slot]idSet{}
	for _, l := range lookUps {
		if at := (slot{l.topic, l.part.part}); l.found {
			if latest[at] == nil {
				latest[at] = idSet{}
			}
			latest[at][schemaID{number: l.latest.ID}] = true
			if l.latest.GUID != "" {
				latest[at][schemaID{guid: strings.ToLower(l.latest.GUID)}] = true
			}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.met, func(at slot, _ idSet) bool { return !maps.Equal(s.latest[at], latest[at]) })
	s.latest = latest
}

// meet reports whether the record's key or value carries an id that is new, and remembers it.
func (s *seenIDs) meet(record *kgo.Record, part string) bool {
	id, carried := carriedID(record, part)
	if !carried {
		return false
	}
	at := slot{record.Topic, part}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.latest[at][id] || s.met[at][id] || len(s.met[at]) >= maxSeen {
		return false
	}
	if s.met == nil {
		s.met = map[slot]idSet{}
	}
	if s.met[at] == nil {
		s.met[at] = idSet{}
	}
	s.met[at][id] = true
	return true
}

// carriedID reads the id from the last header that holds one, or else from the payload's prefix.
func carriedID(record *kgo.Record, part string) (id schemaID, carried bool) {
	header, payload := "__value_schema_id", record.Value
	if part == keyPart {
		header, payload = "__key_schema_id", record.Key
	}
	var wire sr.ConfluentHeader
	var err error
	for i := len(record.Headers) - 1; i >= 0; i-- {
		if record.Headers[i].Key == header {
			id.number, id.guid, _, err = wire.DecodeIDOrGUID(record.Headers[i].Value)
			return id, err == nil
		}
	}
	id.number, _, err = wire.DecodeID(payload)
	return id, err == nil
}
