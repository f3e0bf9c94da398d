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

// statementFor returns the statement of a text, from the cache if its plan there is the one that analysis would give.
func (s *Session) statementFor(text string, declared []*types.Type, open bool) (*statement, error) {
	if old := s.recent.statements[text]; old != nil {
		if old.open == open && slices.Equal(old.declared, declared) && old.routine != nil && old.routine.query.bound.Cacheable &&
			old.stamp == s.stampAt(s.handler.views.At(s.handler.config.Catalog.Snapshot())) && !s.inScript {
			return old, nil
		}
		fresh := &statement{text: text, display: text, tree: old.tree, declared: declared, open: open}
		s.recent.statements[text] = fresh
		return fresh, nil
	}
	st, err := s.parse(text)
	if err != nil {
		return nil, err
	}
	if st.declared, st.open = declared, open; st.isSelect() && !s.inScript {
		s.remember(st)
	}
	return st, nil
}

func (s *Session) remember(st *statement) {
	cache, hash := &s.recent, maphash.String(cacheSeed, st.text)
	if slot := &cache.sighted[hash%uint64(len(cache.sighted))]; *slot != uint32(hash>>32) {
		*slot = uint32(hash >> 32)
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
	cache.statements[st.text], cache.size = st, cache.size+size
}

func (s *Session) forgetRecent() {
	s.release(s.recent.size)
	s.recent.statements, s.recent.size = nil, 0
}
