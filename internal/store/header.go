package store

import (
	"crypto/sha256"
	"encoding/binary"

	"go.etcd.io/bbolt"
)

// The header's place never changes, so that any release can tell that a file is too new for it.
var (
	headerBucket = []byte("plumbline")
	versionKey   = []byte("format")
	digestKey    = []byte("digest")
)

// A header describes the rest of the file. bbolt checks only its own first pages, so the digest, which is the sum of
// the records' hashes, is what reveals a record that was altered or lost.
type header struct {
	version int
	digest  uint64
}

func readHeader(tx *bbolt.Tx) (h header, found bool) {
	bucket := tx.Bucket(headerBucket)
	if bucket == nil {
		return h, false
	}
	version, digest := bucket.Get(versionKey), bucket.Get(digestKey)
	if len(digest) == 8 {
		h.digest = binary.BigEndian.Uint64(digest)
	}
	if len(version) == 4 {
		h.version = int(binary.BigEndian.Uint32(version))
	}
	return h, h.version > 0
}

func (h header) write(tx *bbolt.Tx) error {
	bucket, err := tx.CreateBucketIfNotExists(headerBucket)
	if err != nil {
		return err
	}
	if err := bucket.Put(versionKey, binary.BigEndian.AppendUint32(nil, uint32(h.version))); err != nil {
		return err
	}
	return bucket.Put(digestKey, binary.BigEndian.AppendUint64(nil, h.digest))
}

func digestOf(collection, key, value []byte) uint64 {
	hash := sha256.New()
	for _, part := range [][]byte{collection, key, value} {
		hash.Write(binary.BigEndian.AppendUint64(nil, uint64(len(part))))
		hash.Write(part)
	}
	return binary.BigEndian.Uint64(hash.Sum(nil))
}
