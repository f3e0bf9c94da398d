package observed

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Span is the keys from Start up to, but not including, End. An empty End is the end of the keyspace.
type Span struct {
	Start, End string
}

// EndsBy reports whether all of the span lies before key.
func (s Span) EndsBy(key string) bool { return s.End != "" && s.End <= key }

// Overlaps reports whether two spans share a key.
func (s Span) Overlaps(other Span) bool { return !s.EndsBy(other.Start) && !other.EndsBy(s.Start) }

func (s Span) String() string { return `["` + FormatKey(s.Start) + `", "` + FormatKey(s.End) + `")` }

func (s Span) check() error {
	if s.EndsBy(s.Start) {
		return fmt.Errorf("the keys %s do not end after they start", s)
	}
	return nil
}

// compareEnds puts the end of the keyspace last.
func compareEnds(a, b string) int {
	if a == "" || b == "" {
		return cmp.Compare(len(b), len(a))
	}
	return cmp.Compare(a, b)
}

const hexPrefix = `\x`

// FormatKey returns a key as it is if it is printable, and otherwise as \x and hex.
func FormatKey(key string) string {
	if printable(key) {
		return key
	}
	return hexPrefix + hex.EncodeToString([]byte(key))
}

// ParseKey is the inverse of FormatKey.
func ParseKey(text string) (string, error) {
	digits, isHex := strings.CutPrefix(text, hexPrefix)
	if !isHex {
		return text, nil
	}
	key, err := hex.DecodeString(digits)
	if err != nil {
		return "", fmt.Errorf(`the key %q starts with \x but does not go on with pairs of hex digits`, text)
	}
	return string(key), nil
}

func printable(key string) bool {
	for _, r := range key {
		if (r < ' ' || r > '~') && (r == utf8.RuneError || !unicode.IsPrint(r)) {
			return false
		}
	}
	return !strings.HasPrefix(key, hexPrefix)
}

// A stringBlock holds many strings in one, which the garbage collector need not look into.
type stringBlock struct {
	data string
	// offsets has one more entry than there are strings.
	offsets []int
}

func newStringBlock(n int, at func(int) string) stringBlock {
	offsets := make([]int, n+1)
	for i := range n {
		offsets[i+1] = offsets[i] + len(at(i))
	}
	var data strings.Builder
	data.Grow(offsets[n])
	for i := range n {
		data.WriteString(at(i))
	}
	return stringBlock{data: data.String(), offsets: offsets}
}

func (b *stringBlock) at(i int) string { return b.data[b.offsets[i]:b.offsets[i+1]] }
