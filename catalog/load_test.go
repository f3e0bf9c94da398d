package catalog_test

import (
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
)

// The encoder and the decoder come from two libraries, whose defaults differ for most of these.
func TestARecordLoadsAsItWasPut(t *testing.T) {
	type sample struct {
		pet
		Wait       time.Duration
		At         time.Time
		Sealed     []byte
		Digest     [2]byte
		Nil, Empty []string
		ByNumber   map[int64]*bool
		Large      uint64
		Small      float64
		Quoted     int64 `json:",string"`
	}
	put := &sample{
		pet:  pet{Name: "<a> \"\x00\u2028\U0001F415"},
		Wait: 90 * time.Second, At: time.Date(2026, 1, 2, 3, 4, 5, 6, time.UTC), Sealed: []byte{0, 255}, Digest: [2]byte{1, 2},
		Empty: []string{}, ByNumber: map[int64]*bool{-1: new(false), 2: nil},
		Large: math.MaxUint64, Small: math.SmallestNonzeroFloat64, Quoted: math.MinInt64,
	}
	samples := catalog.Durable("samples", func(s *sample) string { return s.Name })
	config := catalog.Config{Store: newStore(), Collections: []catalog.Declared{samples}}
	c, err := catalog.Open(config)
	if err != nil {
		t.Fatal(err)
	}
	err = c.Update(func(tx *catalog.Txn) error {
		samples.Put(tx, put)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if c, err = catalog.Open(config); err != nil {
		t.Fatal(err)
	}
	if got := samples.Get(c.Snapshot(), put.Name); !reflect.DeepEqual(got, put) {
		t.Errorf("got %+v, want %+v", got, put)
	}
}
