package session

import (
	"hash/maphash"
	"slices"

	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// maxCacheSize bounds the footprint of one session's statementCache.
const maxCacheSize = 4 << 20

var cacheSeed = maphash.MakeSeed()

// A statementCache keeps the plans of queries that a client sends again and again without preparing them. It keeps no
// results. A text is admitted when it is seen a second time, so a stream of different literals displaces nothing.
type statementCache struct {
	statements map[string]*statement
	size       int64
	sighted    [64]uint32 // hashes of texts
}

// statementFor returns a new statement for a text, which starts out with what the cache knows.
func (s *Session) statementFor(text string, declared []*types.Type, open bool) (*statement, error) {
	if entry := s.recent.statements[text]; entry != nil {
		if entry.open != open || !slices.Equal(entry.declared, declared) {
			entry.declared, entry.open, entry.routine = declared, open, nil
		}
		st := *entry
		st.entry = entry
		return &st, nil
	}
	st, err := s.parse(text)
	if err != nil {
		return nil, err
	}
	if st.declared, st.open = declared, open; st.isSelect() {
		s.remember(st)
	}
	return st, nil
}

// share hands a statement's new routine to its entry in the cache, unless analysing again might give another.
func (st *statement) share() {
	if e := st.entry; e != nil && !st.fixed && st.routine.query.bound.Cacheable && e.open == st.open && slices.Equal(e.declared, st.declared) {
		e.routine, e.stamp = st.routine, st.stamp
	}
}

// sightedBefore notes a text, and reports whether it was probably noted lately.
func (c *statementCache) sightedBefore(text string) bool {
	hash := maphash.String(cacheSeed, text)
	slot, mark := &c.sighted[hash%uint64(len(c.sighted))], uint32(hash>>32)
	before := *slot == mark
	*slot = mark
	return before
}

func (s *Session) remember(st *statement) {
	cache := &s.recent
	if !cache.sightedBefore(st.text) {
		return
	}
	size := footprint(st.text)
	if size > maxCacheSize {
		return
	}
	if cache.size+size > maxCacheSize {
		s.forgetRecent()
	}
	if s.kept.Reserve(size) != nil {
		return
	}
	if cache.statements == nil {
		cache.statements = map[string]*statement{}
	}
	st.entry = new(*st)
	cache.statements[st.text], cache.size = st.entry, cache.size+size
}

func (s *Session) forgetRecent() {
	s.release(s.recent.size)
	s.recent.statements, s.recent.size = nil, 0
}
