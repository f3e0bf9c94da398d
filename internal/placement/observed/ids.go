package observed

import "slices"

// An idIndex finds a range's position by its id. Most systems count their ranges up from 1, and then a slice does; a
// map serves the others.
type idIndex struct {
	least int64
	// dense holds 1 + the position, or 0.
	dense  []int32
	sparse map[int64]int32
}

// maxSlotsPerID is where a slice would start to take more room than a map.
const maxSlotsPerID = 8

// newIDIndex makes room for ids, but adds none.
func newIDIndex(ids []int64) idIndex {
	if len(ids) == 0 {
		return idIndex{}
	}
	least := slices.Min(ids)
	if width := uint64(slices.Max(ids) - least); width < uint64(len(ids))*maxSlotsPerID {
		return idIndex{least: least, dense: make([]int32, width+1)}
	}
	return idIndex{sparse: make(map[int64]int32, len(ids))}
}

// add returns the position that id has already, if it has one.
func (x *idIndex) add(id int64, position int) (earlier int, taken bool) {
	if earlier, taken = x.find(id); taken {
		return earlier, true
	}
	if x.sparse != nil {
		x.sparse[id] = int32(position)
	} else {
		x.dense[id-x.least] = int32(position) + 1
	}
	return 0, false
}

func (x *idIndex) find(id int64) (int, bool) {
	if slot := uint64(id - x.least); slot < uint64(len(x.dense)) {
		return int(x.dense[slot]) - 1, x.dense[slot] != 0
	}
	position, ok := x.sparse[id]
	return int(position), ok
}
