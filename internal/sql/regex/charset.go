package regex

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// A charSet is a bitmap of the ASCII characters in it, and ranges of the others.
type charSet struct {
	ascii  [2]uint64
	ranges [][2]rune
}

func (s *charSet) has(r rune) bool {
	if r < utf8.RuneSelf {
		return s.ascii[r/64]>>(r%64)&1 != 0
	}
	return slices.ContainsFunc(s.ranges, func(bounds [2]rune) bool { return bounds[0] <= r && r <= bounds[1] })
}

func (s *charSet) add(first, last rune, bothCases bool) {
	for r := first; r <= last && r < utf8.RuneSelf; r++ {
		if s.ascii[r/64] |= 1 << (r % 64); bothCases && isLetter(r) {
			s.ascii[1] |= 1 << ((r ^ 0x20) % 64)
		}
	}
	if last >= utf8.RuneSelf {
		s.ranges = append(s.ranges, [2]rune{max(first, utf8.RuneSelf), last})
	}
}

func (s *charSet) addAll(other *charSet) {
	s.ascii = [2]uint64{s.ascii[0] | other.ascii[0], s.ascii[1] | other.ascii[1]}
	s.ranges = append(s.ranges, other.ranges...)
}

func (s *charSet) invert() *charSet {
	slices.SortFunc(s.ranges, func(a, b [2]rune) int { return cmp.Compare(a[0], b[0]) })
	var gaps [][2]rune
	next := rune(utf8.RuneSelf)
	for _, bounds := range s.ranges {
		gaps, next = append(gaps, [2]rune{next, bounds[0] - 1}), max(next, min(bounds[1], unicode.MaxRune)+1)
	}
	gaps = append(gaps, [2]rune{next, unicode.MaxRune})
	s.ascii, s.ranges = [2]uint64{^s.ascii[0], ^s.ascii[1]}, gaps
	return s
}

// classBounds gives each class as pairs of a first and a last character.
var classBounds = map[string]string{
	"alnum": "09AZaz", "alpha": "AZaz", "ascii": "\x00\x7f", "blank": "\t\t  ", "cntrl": "\x00\x1f\x7f\u009f",
	"digit": "09", "graph": "!~", "lower": "az", "print": " ~", "punct": "!/:@[`{~", "space": "\t\r  ",
	"upper": "AZ", "xdigit": "09AFaf", "word": "09AZ__az",
}

var wordChars = classNamed("word")

func classNamed(name string) *charSet {
	set := &charSet{}
	for bounds := range slices.Chunk([]rune(classBounds[name]), 2) {
		set.add(bounds[0], bounds[1], false)
	}
	return set
}

// complement turns a set into that of . or [^...].
func (p *parser) complement(set *charSet) *charSet {
	if p.StopAtNewline {
		set.add('\n', '\n', false)
	}
	return set.invert()
}

// bracket reads from after an opening bracket.
func (p *parser) bracket() (*charSet, error) {
	set, negated := &charSet{}, p.take("^")
	for first := true; first || !p.take("]"); first = false {
		if !first && p.atRangeDash() {
			return nil, errRange
		}
		if err := p.bracketItem(set); err != nil {
			return nil, err
		}
	}
	if negated {
		return p.complement(set), nil
	}
	return set, nil
}

func (p *parser) atRangeDash() bool { return p.atAny("-") && !strings.HasPrefix(p.rest, "-]") }

func (p *parser) bracketItem(set *charSet) error {
	first, class, err := p.bracketElement()
	if err != nil {
		return err
	}
	if class != nil {
		set.addAll(class)
		return nil
	}
	last := first
	if p.atRangeDash() {
		p.next()
		if last, class, err = p.bracketElement(); err != nil || class != nil || last < first {
			return cmp.Or(err, errRange)
		}
	}
	set.add(first, last, p.IgnoreCase)
	return nil
}

// bracketElement reads one character or a class.
func (p *parser) bracketElement() (rune, *charSet, error) {
	switch {
	case p.rest == "":
		return 0, nil, errBrackets
	case p.take("[:"):
		class, err := p.namedClass()
		return 0, class, err
	case p.take("[."):
		r, err := p.collatingElement(".]")
		return r, nil, err
	case p.take("[="):
		r, err := p.collatingElement("=]")
		return 0, p.literal(r).set, err
	case !p.takeAdvanced(`\`):
		return p.next(), nil, nil
	case p.rest == "" || p.groupNumber() > 0:
		return 0, nil, errEscape
	}
	if class := p.escapedClass(); class != nil {
		return 0, class, nil
	}
	r, err := p.escapedChar()
	return r, nil, err
}

func (p *parser) namedClass() (*charSet, error) {
	name, rest, closed := strings.Cut(p.rest, ":]")
	switch p.rest = rest; {
	case !closed:
		return nil, errBrackets
	case classBounds[name] == "":
		return nil, errClass
	case p.IgnoreCase && (name == "lower" || name == "upper"):
		name = "alpha"
	}
	return classNamed(name), nil
}

func (p *parser) collatingElement(closer string) (rune, error) {
	name, rest, closed := strings.Cut(p.rest, closer)
	r, size := utf8.DecodeRuneInString(name)
	switch p.rest = rest; {
	case !closed:
		return 0, errBrackets
	case name == "" || size < len(name) && !isLetter(r):
		return 0, errCollating
	case size < len(name):
		return 0, sqlerr.Unsupported("a named collating element in a regular expression").WithHint("Write the character itself.")
	}
	return r, nil
}
