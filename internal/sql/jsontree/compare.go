package jsontree

import (
	"cmp"
	"strconv"
	"strings"
)

// Compare orders two jsonb values.
func Compare(a, b *Node) int {
	// PostgreSQL keeps a lone scalar as an array of one, so an empty array sorts before it.
	switch {
	case a.Kind == Array && len(a.Members) == 0 && b.IsScalar():
		return -1
	case b.Kind == Array && len(b.Members) == 0 && a.IsScalar():
		return 1
	}
	return compareNested(a, b)
}

func compareNested(a, b *Node) int {
	switch {
	case a.Kind != b.Kind:
		return cmp.Compare(a.Kind, b.Kind)
	case a.Kind == Number:
		return compareNumbers(a.Text, b.Text)
	case a.IsScalar():
		return strings.Compare(a.Text, b.Text)
	case len(a.Members) != len(b.Members):
		return cmp.Compare(len(a.Members), len(b.Members))
	}
	for i, m := range a.Members {
		if order := strings.Compare(m.Key, b.Members[i].Key); order != 0 {
			return order
		}
		if order := compareNested(m.Value, b.Members[i].Value); order != 0 {
			return order
		}
	}
	return 0
}

// AppendKey appends bytes that are the same exactly for equal jsonb values, and never a prefix of another value's.
func AppendKey(dst []byte, n *Node) []byte {
	counted := func(dst []byte, count int) []byte { return append(strconv.AppendInt(dst, int64(count), 10), ':') }
	text := n.Text
	if n.Kind == Number {
		text = trimNumber(text)
	}
	dst = append(counted(append(dst, byte(n.Kind)), len(text)+len(n.Members)), text...)
	for _, m := range n.Members {
		dst = AppendKey(append(counted(dst, len(m.Key)), m.Key...), m.Value)
	}
	return dst
}

// Contains is jsonb's @>. The work can be quadratic, so it calls step throughout, and stops at step's error.
func Contains(whole, part *Node, step func() error) (bool, error) {
	if whole.Kind == Array && part.IsScalar() {
		return anyContains(whole, part, step)
	}
	return containsNested(whole, part, step)
}

func containsNested(whole, part *Node, step func() error) (found bool, err error) {
	if err := step(); err != nil || whole.Kind != part.Kind {
		return false, err
	}
	if part.IsScalar() {
		return compareNested(whole, part) == 0, nil
	}
	for _, m := range part.Members {
		found = false
		if part.Kind == Array {
			found, err = anyContains(whole, m.Value, step)
		} else if value := whole.Field(m.Key); value != nil {
			found, err = containsNested(value, m.Value, step)
		}
		if !found {
			return false, err
		}
	}
	return true, nil
}

func anyContains(array, part *Node, step func() error) (bool, error) {
	for _, m := range array.Members {
		if found, err := containsNested(m.Value, part, step); found || err != nil {
			return found, err
		}
	}
	return false, nil
}
