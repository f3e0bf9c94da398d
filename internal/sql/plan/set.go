package plan

import (
	"iter"
	"math/bits"
)

// A Set holds small numbers that are not negative. The zero Set is empty. Copies share memory: Clone before changing one.
type Set[T ~int | ~int32] []uint64

// A ColumnSet holds columns.
type ColumnSet = Set[ColumnID]

// SetOf returns a set of those members.
func SetOf[T ~int | ~int32](members ...T) Set[T] {
	var s Set[T]
	s.Add(members...)
	return s
}

// Add puts members in.
func (s *Set[T]) Add(members ...T) {
	for _, m := range members {
		s.grow(int(m)/64 + 1)
		(*s)[m/64] |= 1 << (m % 64)
	}
}

// AddAll puts in the members of other.
func (s *Set[T]) AddAll(other Set[T]) {
	s.grow(len(other))
	for i, word := range other {
		(*s)[i] |= word
	}
}

// RemoveAll takes out the members of other.
func (s Set[T]) RemoveAll(other Set[T]) {
	for i := range min(len(s), len(other)) {
		s[i] &^= other[i]
	}
}

func (s *Set[T]) grow(words int) {
	if missing := words - len(*s); missing > 0 {
		*s = append(*s, make([]uint64, missing)...)
	}
}

// Clone returns a copy that shares nothing.
func (s Set[T]) Clone() Set[T] { return append(Set[T](nil), s...) }

// Has reports whether m is a member.
func (s Set[T]) Has(m T) bool { return int(m)/64 < len(s) && s[m/64]&(1<<(m%64)) != 0 }

// Empty reports whether there is no member.
func (s Set[T]) Empty() bool { return s.Within(nil) }

// Meets reports whether the sets share a member.
func (s Set[T]) Meets(other Set[T]) bool {
	for i := range min(len(s), len(other)) {
		if s[i]&other[i] != 0 {
			return true
		}
	}
	return false
}

// Within reports whether other has every member of s.
func (s Set[T]) Within(other Set[T]) bool {
	for i, word := range s {
		if i < len(other) {
			word &^= other[i]
		}
		if word != 0 {
			return false
		}
	}
	return true
}

// Len returns the number of members.
func (s Set[T]) Len() int {
	n := 0
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// All yields the members, from the least.
func (s Set[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(T(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
