// Package fingerprint hashes schemas. Fingerprints are stored, and users quote them, so the encoding never changes.
package fingerprint

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
)

const size = 16

// OfSchema returns a schema's fingerprint from those of its tables, in order of name.
func OfSchema(instance string, tables []string) string {
	var e Encoder
	e.Text(instance)
	e.Text(tables...)
	return e.Hash()
}

// An Encoder writes each value after its length, so that different values never run together into the same bytes.
type Encoder []byte

// Hash returns the fingerprint of what has been written.
func (e *Encoder) Hash() string {
	sum := sha256.Sum256(*e)
	return hex.EncodeToString(sum[:size])
}

// Count writes the length of a list.
func (e *Encoder) Count(n int) { *e = binary.AppendVarint(*e, int64(n)) }

// Flag writes a boolean.
func (e *Encoder) Flag(set bool) {
	if set {
		e.Count(1)
	} else {
		e.Count(0)
	}
}

// Text writes a list of strings.
func (e *Encoder) Text(values ...string) {
	e.Count(len(values))
	for _, value := range values {
		e.Count(len(value))
		*e = append(*e, value...)
	}
}
