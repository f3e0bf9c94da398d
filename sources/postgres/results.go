package postgres

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"hash/maphash"
	"iter"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"
)

// results holds the rows of one batch undecoded, in a buffer that checks pass on to each other.
type results struct {
	data []byte // each value follows its length
	sets map[string]resultSet
}

type resultSet struct{ start, end, width int }

type digest [sha256.Size]byte

// A row's values are in text form, and last until the next row. NULL is empty.
type row [][]byte

func (r row) text(i int) string { return string(r[i]) }

func (r row) is(i int, text string) bool { return string(r[i]) == text }

func (r row) flag(i int) bool { return r.is(i, "t") }

func (r row) number(i int) uint32 {
	var n uint32
	for _, digit := range r[i] {
		n = n*10 + uint32(digit-'0')
	}
	return n
}

var spareResults sync.Pool

func newResults() *results {
	if r, ok := spareResults.Get().(*results); ok {
		return r
	}
	return &results{sets: map[string]resultSet{}}
}

func (r *results) free() { spareResults.Put(r) }

// fetch sends the queries in one round trip, and replaces r's rows with theirs.
func (r *results) fetch(ctx context.Context, conn *pgconn.PgConn, queries []query) error {
	r.data = r.data[:0]
	clear(r.sets)
	pipeline := conn.StartPipeline(ctx)
	for _, q := range queries {
		pipeline.SendQueryParams(q.sql, q.arguments, nil, nil, nil)
	}
	err := pipeline.Sync()
	for i := 0; err == nil && i < len(queries); i++ {
		err = r.receive(pipeline, queries[i].name)
	}
	if closing := pipeline.Close(); err == nil {
		err = closing
	}
	return err
}

func (r *results) receive(pipeline *pgconn.Pipeline, name string) error {
	result, err := pipeline.GetResults()
	if err != nil {
		return err
	}
	reader, ok := result.(*pgconn.ResultReader)
	if !ok {
		return errors.New("the server left a query unanswered")
	}
	set := resultSet{start: len(r.data), width: len(reader.FieldDescriptions())}
	for reader.NextRow() {
		for _, value := range reader.Values() {
			r.data = append(binary.AppendUvarint(r.data, uint64(len(value))), value...)
		}
	}
	set.end = len(r.data)
	r.sets[name] = set
	r.data = binary.AppendUvarint(r.data, uint64(set.end-set.start)) // so that the digest tells the sets apart
	_, err = reader.Close()
	return err
}

func (r *results) digest() digest { return sha256.Sum256(r.data) }

func (r *results) rows(name string) iter.Seq[row] {
	set := r.sets[name]
	return func(yield func(row) bool) {
		values := make(row, set.width)
		for data := r.data[set.start:set.end]; len(data) > 0; {
			if data = values.decode(data); !yield(values) {
				return
			}
		}
	}
}

// decode points the row at the first one in data, and returns the rest.
func (r row) decode(data []byte) []byte {
	for i := range r {
		length, n := binary.Uvarint(data)
		r[i], data = data[n:][:length], data[n:][length:]
	}
	return data
}

var seed = maphash.MakeSeed()

// hash covers the named sets whole.
func (r *results) hash(names ...string) uint64 {
	var h maphash.Hash
	h.SetSeed(seed)
	for _, name := range names {
		set := r.sets[name]
		maphash.WriteComparable(&h, set.end-set.start)
		_, _ = h.Write(r.data[set.start:set.end]) // it never fails
	}
	return h.Sum64()
}

// addHashes adds the hash of each row to the sum for the oid that it starts with, so the rows' order does not count.
func (r *results) addHashes(name string, sums map[uint32]uint64) {
	set := r.sets[name]
	values := make(row, set.width)
	for data := r.data[set.start:set.end]; len(data) > 0; {
		rest := values.decode(data)
		sums[values.number(0)] += maphash.Bytes(seed, data[:len(data)-len(rest)])
		data = rest
	}
}
