package types

import "unicode/utf8"

// Lower folds ASCII letters alone, as the C locale does.
func Lower(s string) string { return shiftLetters(s, 'A', 'a') }

// Upper raises ASCII letters alone, as the C locale does.
func Upper(s string) string { return shiftLetters(s, 'a', 'A') }

func shiftLetters(s string, from, to byte) string {
	var shifted []byte
	for i := range len(s) {
		if letter := s[i] - from; letter < 26 {
			if shifted == nil {
				shifted = []byte(s)
			}
			shifted[i] = to + letter
		}
	}
	if shifted == nil {
		return s
	}
	return string(shifted)
}

// CharOffset returns the byte offset after the first n characters of s, or len(s) if it has fewer.
func CharOffset(s string, n int64) int {
	for offset := range s {
		if n--; n < 0 {
			return offset
		}
	}
	return len(s)
}

// CharCount returns the number of characters in s.
func CharCount(s string) int64 { return int64(utf8.RuneCountInString(s)) }
