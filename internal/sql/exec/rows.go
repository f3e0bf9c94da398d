package exec

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// chunkSize is the number of values in a batch of a scan, and in a piece of a rowStore.
const chunkSize = 256

// chunks holds only cleared chunks. Reusing them keeps big sorts and joins from driving the garbage collector.
var chunks = sync.Pool{New: func() any { return new([chunkSize]types.Value) }}

func takeChunk() []types.Value { return chunks.Get().(*[chunkSize]types.Value)[:] }

// returnChunk takes back a chunk of which at most the first used values were set.
func returnChunk(chunk []types.Value, used int) {
	clear(chunk[:used])
	chunks.Put((*[chunkSize]types.Value)(chunk))
}

// push is append for a list with an entry per row. It doubles, where append would copy a long list many more times.
func push[T any](list []T, entry T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list))
	}
	return append(list, entry)
}

// A rowStore is a growing list of rows of one width, counted against the statement's memory.
type rowStore struct {
	account
	width  int
	shift  uint8 // a chunk has 1<<shift rows
	chunks [][]types.Value
	count  int
}

func (m *machine) newRowStore(width int) *rowStore {
	rowsPerChunk := max(chunkSize/max(width, 1), 1)
	s := &rowStore{account: account{m: m}, width: width, shift: uint8(bits.Len(uint(rowsPerChunk)) - 1)}
	m.own(s)
	return s
}

// row is valid until the store is released.
func (s *rowStore) row(i int) []types.Value {
	start := i & (1<<(s.shift&63) - 1) * s.width
	return s.chunks[i>>(s.shift&63)][start : start+s.width]
}

// add appends a row that has the values of head and then those of tail.
func (s *rowStore) add(head []types.Value, tail []*types.Value) {
	if s.count>>s.shift == len(s.chunks) {
		s.grow()
	}
	row := s.row(s.count)
	s.count++
	size := int64(8) // for the links and permutations that number the rows
	for i, v := range head {
		row[i] = v
		size += v.Size()
	}
	for i, slot := range tail {
		row[len(head)+i] = *slot
		size += slot.Size()
	}
	s.charge(size)
}

func (s *rowStore) grow() {
	if s.width > chunkSize {
		s.chunks = append(s.chunks, make([]types.Value, s.width))
		return
	}
	s.chunks = append(s.chunks, takeChunk())
}

func (s *rowStore) release() {
	if s.width <= chunkSize {
		for i, chunk := range s.chunks {
			returnChunk(chunk, min(s.count-i<<s.shift, 1<<s.shift)*s.width)
		}
	}
	s.chunks, s.count = nil, 0
	s.account.release()
}
