package store

import (
	"encoding/binary"
	"fmt"
	"io"

	"go.etcd.io/bbolt"
)

// The layout of a branch page in bbolt's format 2: a header, and then an element for each child.
const pageHeaderSize, branchElementSize, childOffset = 16, 16, 8

// checkShape finds the damage on which bbolt would loop for ever: a page that runs past the end of the file, and a
// branch that leads back to itself.
func checkShape(file io.ReaderAt, tx *bbolt.Tx) error {
	pageSize := tx.DB().Info().PageSize
	pages, parents := int(tx.Size())/pageSize, map[uint64]uint64{}
	for id := 2; id < pages; id++ {
		page, err := tx.Page(id)
		switch {
		case err != nil:
			return err
		case page.Type == "free":
			continue
		case id+page.OverflowCount >= pages:
			return fmt.Errorf("page %d runs past the end", id)
		case page.Type == "branch":
			elements := make([]byte, page.Count*branchElementSize)
			if _, err := file.ReadAt(elements, int64(id*pageSize+pageHeaderSize)); err != nil {
				return err
			}
			for ; len(elements) > 0; elements = elements[branchElementSize:] {
				child := binary.NativeEndian.Uint64(elements[childOffset:])
				if child >= uint64(pages) || !adopt(parents, uint64(id), child) {
					return fmt.Errorf("page %d points astray", id)
				}
			}
		}
		id += page.OverflowCount
	}
	return nil
}

// adopt records a page's parent, unless the pages would no longer form trees.
func adopt(parents map[uint64]uint64, parent, child uint64) bool {
	if _, adopted := parents[child]; adopted {
		return false
	}
	for ancestor, found := parent, true; found; ancestor, found = parents[ancestor] {
		if ancestor == child {
			return false
		}
	}
	parents[child] = parent
	return true
}

// checkUse finds damage to the list of free pages, which would otherwise spread at the next write.
// It comes last because bbolt checks on another goroutine, where a fault could not be caught.
func checkUse(tx *bbolt.Tx) (first error) {
	for err := range tx.Check() {
		if first == nil {
			first = err
		}
	}
	return first
}
