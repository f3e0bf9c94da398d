package types

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

func (c arrayCodec) AppendText(env *Env, dst []byte, v Value) []byte {
	a := v.Array()
	if len(a.Values) == 0 {
		return append(dst, "{}"...)
	}
	if slices.ContainsFunc(a.Dims, func(d Dim) bool { return d.Lower != 1 }) {
		dst = append(AppendDims(dst, a.Dims), '=')
	}
	return appendArrayLevel(env, dst, c.elemOf(a), a.Dims, a.Values)
}

// AppendDims appends bounds such as [1:2][0:5].
func AppendDims(dst []byte, dims []Dim) []byte {
	for _, d := range dims {
		dst = fmt.Appendf(dst, "[%d:%d]", d.Lower, d.Upper())
	}
	return dst
}

func appendArrayLevel(env *Env, dst []byte, elem *Type, dims []Dim, values []Value) []byte {
	separator := byte('{')
	if len(dims) == 1 {
		for _, v := range values {
			dst, separator = appendArrayElement(env, append(dst, separator), elem, v), ','
		}
		return append(dst, '}')
	}
	for part := range slices.Chunk(values, len(values)/dims[0].Len) {
		dst, separator = appendArrayLevel(env, append(dst, separator), elem, dims[1:], part), ','
	}
	return append(dst, '}')
}

func appendArrayElement(env *Env, dst []byte, elem *Type, v Value) []byte {
	if v.IsNull() {
		return append(dst, "NULL"...)
	}
	start := len(dst)
	dst = elem.AppendText(env, dst, v)
	if elem == Int8 || elem == Int4 { // the commonest elements never need quotes
		return dst
	}
	text := dst[start:]
	if len(text) > 0 && !bytes.ContainsAny(text, `"\{},`+whitespace) && !bytes.EqualFold(text, []byte("NULL")) {
		return dst
	}
	escaped := arrayEscapes.Replace(string(text))
	return append(append(append(dst[:start], '"'), escaped...), '"')
}

var arrayEscapes = strings.NewReplacer(`"`, `\"`, `\`, `\\`)

func (c arrayCodec) Parse(env *Env, text string) (Value, error) {
	if c.elem == nil {
		return Null, errAnyArrayInput
	}
	p := arrayParser{text: text, rest: text}
	dims, err := p.parse()
	if err != nil {
		return Null, err
	}
	for i, item := range p.items {
		if item.IsNull() {
			continue
		}
		if p.items[i], err = c.elem.Parse(env, item.Text()); err != nil {
			return Null, err
		}
	}
	return NewShapedArray(c.elem, dims, p.items), nil
}

// An arrayParser reads the structure of an array literal, and leaves its elements as text.
type arrayParser struct {
	text, rest string
	items      []Value
}

func (p *arrayParser) malformed(detail string) error {
	return sqlerr.New(sqlerr.InvalidTextRepresentation, `malformed array literal: "%s"`, p.text).WithDetail("%s", detail)
}

func (p *arrayParser) unexpected() error {
	switch {
	case p.rest == "":
		return p.malformed("Unexpected end of input.")
	case strings.IndexByte(`{},\`, p.rest[0]) >= 0:
		return p.malformed(`Unexpected "` + p.rest[:1] + `" character.`)
	}
	return p.malformed("Unexpected array element.")
}

// take skips white space, and then the token if it is next.
func (p *arrayParser) take(token string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimLeft(p.rest, whitespace), token)
	return found
}

func (p *arrayParser) parse() ([]Dim, error) {
	stated, err := p.bounds()
	switch {
	case err != nil:
		return nil, err
	case stated != nil && !p.take("="):
		return nil, p.malformed(`Missing "=" after array dimensions.`)
	case !p.take("{"):
		return nil, p.malformed(`Array value must start with "{" or dimension information.`)
	}
	dims, err := p.level(1)
	switch {
	case err != nil:
		return nil, err
	case trimSpace(p.rest) != "":
		return nil, p.malformed("Junk after closing right brace.")
	case stated == nil:
		return dims, nil
	case !slices.EqualFunc(stated, dims, func(a, b Dim) bool { return a.Len == b.Len }):
		return nil, p.malformed("Specified array dimensions do not match array contents.")
	}
	_, err = CountElements(stated)
	return stated, err
}

func (p *arrayParser) bounds() (dims []Dim, err error) {
	for p.take("[") {
		if err := CheckDimCount(len(dims) + 1); err != nil {
			return nil, err
		}
		inside, rest, closed := strings.Cut(p.rest, "]")
		lowerText, upperText, hasLower := strings.Cut(inside, ":")
		if !hasLower {
			lowerText, upperText = "1", inside
		}
		lower, lowerValid := parseBound(lowerText)
		upper, upperValid := parseBound(upperText)
		if !closed || !lowerValid || !upperValid {
			return nil, p.malformed(`Array dimensions are written as "[lower:upper]".`)
		}
		if upper < lower {
			return nil, sqlerr.New(sqlerr.ArraySubscriptError, "upper bound cannot be less than lower bound")
		}
		dims, p.rest = append(dims, Dim{Lower: lower, Len: upper - lower + 1}), rest
	}
	return dims, nil
}

// parseBound is as lax as PostgreSQL 15, which takes any run of digits and signs, and reads the number at its start.
func parseBound(text string) (n int, valid bool) {
	number, _ := cutInteger(text)
	n, _ = strconv.Atoi(number)
	return n, text != "" && strings.Trim(text, "+-0123456789") == "" && n == int(int32(n))
}

// level reads from after an opening brace to after its closing one, and returns the shape of what it read.
func (p *arrayParser) level(depth int) ([]Dim, error) {
	if err := CheckDimCount(depth); err != nil {
		return nil, err
	}
	if depth == 1 && p.take("}") {
		return []Dim{{Lower: 1}}, nil
	}
	var inner []Dim
	for count := 1; ; count++ {
		var shape []Dim
		var err error
		if p.take("{") {
			shape, err = p.level(depth + 1)
		} else {
			err = p.element()
		}
		if err != nil {
			return nil, err
		}
		if count > 1 && !slices.Equal(shape, inner) {
			return nil, p.malformed("Multidimensional arrays must have sub-arrays with matching dimensions.")
		}
		if inner = shape; p.take("}") {
			return append([]Dim{{Lower: 1, Len: count}}, inner...), nil
		}
		if !p.take(",") {
			return nil, p.unexpected()
		}
	}
}

func (p *arrayParser) element() error {
	quoted, stops := p.take(`"`), `{},"`
	if quoted {
		stops = `"`
	}
	var item []byte
	kept, escaped := 0, false // white space after the first kept bytes is dropped
	for p.rest != "" && strings.IndexByte(stops, p.rest[0]) < 0 {
		escape := p.rest[0] == '\\' && len(p.rest) > 1
		if escape {
			p.rest, escaped = p.rest[1:], true
		}
		if item = append(item, p.rest[0]); quoted || escape || !isSpace(p.rest[0]) {
			kept = len(item)
		}
		p.rest = p.rest[1:]
	}
	if quoted && !p.take(`"`) || !quoted && kept == 0 {
		return p.unexpected()
	}
	value := NewText(string(item[:kept]))
	if !quoted && !escaped && strings.EqualFold(value.Text(), "NULL") {
		value = Null
	}
	p.items = append(p.items, value)
	return nil
}
