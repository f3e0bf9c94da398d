package exec

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"

	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// A keyKind is a way to compare values. The common ones need no call through an interface.
type keyKind byte

const (
	byInteger keyKind = iota
	byText
	byOrder
	// byIdentity may tell equal values apart, but never confuses two that print differently, as 1.0 and 1.00 do.
	byIdentity
)

// A keyType says how one part of a key is compared.
type keyType struct {
	kind  keyKind
	order types.Order
}

func keyTypeOf(order types.Order) keyType {
	switch order {
	case nil:
		return keyType{kind: byIdentity}
	case types.IntOrder:
		return keyType{byInteger, order}
	case types.TextOrder:
		return keyType{byText, order}
	}
	return keyType{byOrder, order}
}

// equal holds two NULLs to be equal.
func (k *keyType) equal(a, b *types.Value) bool {
	if a.IsNull() || b.IsNull() {
		return a.IsNull() == b.IsNull()
	}
	switch k.kind {
	case byInteger:
		return a.Int() == b.Int()
	case byText:
		return a.Text() == b.Text()
	case byOrder:
		return k.order.Compare(*a, *b) == 0
	}
	return *a == *b
}

// The seeds are random, so that nobody can prepare keys that collide.
var (
	textSeed    = maphash.MakeSeed()
	integerSeed = rand.Uint64()
)

func mix(hash, word uint64) uint64 {
	high, low := bits.Mul64(hash^word, 0x9e3779b97f4a7c15)
	return high ^ low
}

// hashText reads a short text as two words, which may overlap. That is quicker than a call of the general hash.
func hashText(s string) uint64 {
	switch n := len(s); {
	case n < 4 || n > 16:
		return maphash.String(textSeed, s)
	case n < 8:
		head, tail := binary.LittleEndian.Uint32([]byte(s[:4])), binary.LittleEndian.Uint32([]byte(s[n-4:]))
		return mix(integerSeed+uint64(n), uint64(head)<<32|uint64(tail))
	default:
		head, tail := binary.LittleEndian.Uint64([]byte(s[:8])), binary.LittleEndian.Uint64([]byte(s[n-8:]))
		return mix(mix(integerSeed+uint64(n), head), tail)
	}
}

// A keyTable numbers distinct keys from 0, in the order in which they were added. It allocates nothing per key.
type keyTable struct {
	types   []keyType
	keys    *rowStore
	buckets []bucket // open addressing; a power of two, at most half full
	encoded []byte
}

type bucket struct {
	hash  uint32
	entry int32 // the key's number plus 1, or 0 when empty
}

func (m *machine) newKeyTable(keyTypes []keyType) *keyTable {
	t := &keyTable{types: keyTypes, keys: m.newRowStore(len(keyTypes))}
	m.own(t)
	return t
}

func (t *keyTable) len() int { return t.keys.count }

func (t *keyTable) hash(key []types.Value) uint32 {
	hash := integerSeed
	for i := range key {
		v := &key[i]
		word := uint64(v.Int())
		if kind := t.types[i].kind; kind != byInteger && !v.IsNull() {
			switch kind {
			case byText:
				word = hashText(v.Text())
			case byOrder:
				t.encoded = t.types[i].order.AppendKey(t.encoded[:0], *v)
				word = maphash.Bytes(textSeed, t.encoded)
			default:
				word = maphash.Comparable(textSeed, *v)
			}
		}
		hash = mix(hash, word)
	}
	return uint32(mix(hash, integerSeed))
}

// locate returns the key's bucket, or the empty one where it belongs.
func (t *keyTable) locate(key []types.Value, hash uint32) *bucket {
	mask := uint32(len(t.buckets) - 1)
probing:
	for i := hash & mask; ; i = (i + 1) & mask {
		b := &t.buckets[i]
		if b.entry == 0 {
			return b
		}
		if b.hash != hash {
			continue
		}
		stored := t.keys.row(int(b.entry - 1))
		for part := range key {
			a, b, keyType := &key[part], &stored[part], &t.types[part]
			if keyType.kind == byInteger && a.Int() == b.Int() && a.IsNull() == b.IsNull() {
				continue // the commonest case, without a call
			}
			if !keyType.equal(a, b) {
				continue probing
			}
		}
		return b
	}
}

// findInteger is find for a key of one integer that is not NULL, in a table that is not empty.
func (t *keyTable) findInteger(n int64) int {
	hash, mask := uint32(mix(mix(integerSeed, uint64(n)), integerSeed)), uint32(len(t.buckets)-1)
	for i := hash & mask; t.buckets[i].entry != 0; i = (i + 1) & mask {
		if b := t.buckets[i]; b.hash == hash {
			if stored := &t.keys.row(int(b.entry - 1))[0]; stored.Int() == n && !stored.IsNull() {
				return int(b.entry - 1)
			}
		}
	}
	return -1
}

// find returns the key's number, or -1.
func (t *keyTable) find(key []types.Value) int {
	if t.buckets == nil {
		return -1
	}
	if len(key) == 1 && t.types[0].kind == byInteger && !key[0].IsNull() {
		return t.findInteger(key[0].Int())
	}
	return int(t.locate(key, t.hash(key)).entry) - 1
}

// add returns the key's number, and whether it is new.
func (t *keyTable) add(key []types.Value) (number int, added bool) {
	if 2*t.len() >= len(t.buckets) {
		t.grow()
	}
	hash := t.hash(key)
	b := t.locate(key, hash)
	if b.entry != 0 {
		return int(b.entry) - 1, false
	}
	t.keys.add(key, nil)
	*b = bucket{hash, int32(t.len())}
	return t.len() - 1, true
}

func (t *keyTable) grow() {
	old := t.buckets
	size := max(2*len(old), 32)
	t.keys.charge(int64(8 * (size - len(old))))
	t.buckets = make([]bucket, size)
	mask := uint32(size - 1)
	for _, b := range old {
		if b.entry == 0 {
			continue
		}
		i := b.hash & mask
		for t.buckets[i].entry != 0 {
			i = (i + 1) & mask
		}
		t.buckets[i] = b
	}
}

func (t *keyTable) release() {
	t.buckets, t.encoded = nil, nil
	t.keys.release()
}
