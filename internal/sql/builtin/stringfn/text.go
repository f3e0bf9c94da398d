package stringfn

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

func registerText(r *fn.Registry) {
	space := types.NewText(" ")
	unpaddedLength := lift.Pure1(func(v types.Value) int64 { return types.CharCount(types.Unpadded(v).Text()) })
	for _, name := range []string{"char_length", "character_length", "textlen"} {
		r.Scalar(name+"(text) int4", "length in characters", lift.Pure1(types.CharCount))
	}
	for _, name := range []string{"char_length", "character_length", "length"} {
		r.Scalar(name+"(bpchar) int4", "length in characters, without the padding", unpaddedLength)
	}
	r.Scalar("octet_length(bpchar) int4", "length in bytes, with the padding", lift.Pure1(octets.count))
	r.Scalar("lower(text) text", "in lower case", lift.Pure1(types.Lower))
	r.Scalar("upper(text) text", "in upper case", lift.Pure1(types.Upper))
	r.Scalar("initcap(text) text", "with each word capitalized", lift.Pure1(initcap))
	r.Scalar("strpos(text, text) int4", "where a substring first occurs, or 0", lift.Pure2(characters.position))
	r.Operator("^@", r.Scalar("starts_with(text, text) bool", "whether a string has a prefix", lift.Pure2(strings.HasPrefix)))
	r.Scalar("left(text, int4) text", "the first n characters, or all but the last -n", lift.Pure2(left))
	r.Scalar("right(text, int4) text", "the last n characters, or all but the first -n", lift.Pure2(right))
	r.Scalar("reverse(text) text", "the characters in reverse order", lift.Pure1(reverse))
	r.Scalar("repeat(text, int4) text", "a string so many times", lift.Call2(repeat))
	r.Scalar("replace(text, text, text) text", "replace every occurrence of a substring", lift.Call3(replace))
	r.Scalar("translate(text, text, text) text", "replace characters by their counterparts", lift.Call3(translate))
	for _, side := range []struct {
		name, where string
		start, end  bool
	}{{"ltrim", "the start", true, false}, {"rtrim", "the end", false, true}, {"btrim", "both ends", true, true}} {
		trim := lift.Pure2(func(s, set string) string { return trimText(s, set, side.start, side.end) })
		r.Scalar(side.name+"(text) text", "remove spaces from "+side.where, lift.Padded(trim, space))
		r.Scalar(side.name+"(text, text) text", "remove those characters from "+side.where, trim)
		r.Scalar(side.name+"(bytea, bytea) bytea", "remove those bytes from "+side.where,
			lift.Pure2(func(s, set string) string { return trimBytes(s, set, side.start, side.end) }))
	}
	for i, name := range []string{"lpad", "rpad"} {
		r.Scalar(name+"(text, int4) text", "cut or fill to a length, with spaces", lift.Padded(pad(i == 0), space))
		r.Scalar(name+"(text, int4, text) text", "cut or fill to a length", pad(i == 0))
	}
	r.Scalar("to_hex(int4) text", "in hexadecimal", lift.Pure1(func(n int64) string { return strconv.FormatUint(uint64(uint32(n)), 16) }))
	r.Scalar("to_hex(int8) text", "in hexadecimal", lift.Pure1(func(n int64) string { return strconv.FormatUint(uint64(n), 16) }))
}

func initcap(s string) string {
	result, inWord := []byte(types.Lower(s)), false
	for i, c := range result {
		letter := c >= 'a' && c <= 'z'
		if letter && !inWord {
			result[i] -= 'a' - 'A'
		}
		inWord = letter || c >= '0' && c <= '9'
	}
	return string(result)
}

func left(s string, n int64) string {
	if n < 0 {
		n += types.CharCount(s)
	}
	return characters.first(s, n)
}

func right(s string, n int64) string {
	if n < 0 {
		return characters.from(s, 1+types.Int4.Wrap(-n))
	}
	return characters.from(s, 1+types.CharCount(s)-n)
}

func reverse(s string) string {
	reversed := make([]byte, 0, len(s))
	for s != "" {
		_, size := utf8.DecodeLastRuneInString(s)
		reversed, s = append(reversed, s[len(s)-size:]...), s[:len(s)-size]
	}
	return string(reversed)
}

func repeat(c *fn.Call, s string, count int64) (string, error) {
	b := fn.Builder{Env: c.Env}
	b.Repeat(s, count)
	return b.Result()
}

func replace(c *fn.Call, s, old, replacement string) (string, error) {
	if old == "" {
		return s, nil
	}
	growth := int64(strings.Count(s, old)) * int64(len(replacement)-len(old))
	if err := c.Memory.CheckValue(int64(len(s)) + growth); err != nil {
		return "", err
	}
	return strings.ReplaceAll(s, old, replacement), nil
}

func translate(c *fn.Call, s, from, to string) (string, error) {
	counterparts := map[rune]string{}
	for _, r := range from {
		counterpart := characters.first(to, 1)
		if _, seen := counterparts[r]; !seen {
			counterparts[r] = counterpart
		}
		to = to[len(counterpart):]
	}
	b := fn.Builder{Env: c.Env}
	for _, r := range s {
		if counterpart, listed := counterparts[r]; listed {
			b.Write(counterpart)
		} else {
			b.Write(string(r))
		}
	}
	return b.Result()
}

// longSet is the size of a set of characters past which searching it for each character could take too long.
const longSet = 64

func trimText(s, set string, start, end bool) string {
	member := func(r rune) bool { return strings.ContainsRune(set, r) }
	if len(set) > longSet {
		members := map[rune]bool{}
		for _, r := range set {
			members[r] = true
		}
		member = func(r rune) bool { return members[r] }
	}
	if start {
		s = strings.TrimLeftFunc(s, member)
	}
	if end {
		s = strings.TrimRightFunc(s, member)
	}
	return s
}

func trimBytes(s, set string, start, end bool) string {
	var members [256]bool
	for i := range len(set) {
		members[set[i]] = true
	}
	for start && s != "" && members[s[0]] {
		s = s[1:]
	}
	for end && s != "" && members[s[len(s)-1]] {
		s = s[:len(s)-1]
	}
	return s
}

func pad(before bool) fn.Scalar {
	return lift.Call3(func(c *fn.Call, s string, length int64, fill string) (string, error) {
		missing := length - types.CharCount(s)
		if missing <= 0 || fill == "" {
			return characters.first(s, length), nil
		}
		padding, err := repeat(c, fill, missing/types.CharCount(fill))
		if err != nil {
			return "", err
		}
		rest := characters.first(fill, missing%types.CharCount(fill))
		if before {
			return join(c, padding, rest, s)
		}
		return join(c, s, padding, rest)
	})
}
