package pattern

import (
	"cmp"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/regex"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

func registerSearches(r *fn.Registry) {
	searcher{name: "regexp_like", result: "bool", optional: "flags", doc: "whether a regular expression matches"}.
		scalar(r, func(s *search) (types.Value, error) {
			matches, err := s.re.Matches(s.text, s.call.Step)
			return types.NewBool(matches), err
		})
	searcher{name: "regexp_count", result: "int4", optional: "start flags", doc: "number of matches"}.scalar(r, countMatches)
	searcher{name: "regexp_instr", result: "int4", optional: "start n endoption flags subexpr", doc: "position of a match, or 0"}.
		scalar(r, matchPosition)
	searcher{name: "regexp_substr", result: "text", optional: "start n flags subexpr", doc: "text of a match"}.
		scalar(r, func(s *search) (types.Value, error) {
			span, err := s.wanted()
			return textOf(s.text, span), err
		})
	searcher{name: "regexp_match", result: "text[]", optional: "flags", doc: "groups of the first match"}.
		scalar(r, func(s *search) (groups types.Value, err error) {
			err = matchGroups(s, func(first types.Value) error {
				groups = first
				return nil
			})
			return groups, err
		})
	searcher{name: "regexp_matches", result: "text[]", optional: "flags", allowsGlobal: true, doc: "groups of the first match, or of each"}.
		set(r, matchGroups)
}

func countMatches(s *search) (count types.Value, err error) {
	count = types.NewInt(0)
	err = s.each(func(n int64, _ []regex.Span) bool {
		count = types.NewInt(n)
		return true
	})
	return count, err
}

// wanted finds the group of the match that the arguments ask for. Without groups, the first is the whole match.
func (s *search) wanted() (span regex.Span, err error) {
	span.Start = -1
	err = s.each(func(n int64, spans []regex.Span) bool {
		if n >= s.n && s.group <= max(s.re.Groups(), 1) {
			span = spans[min(s.group, s.re.Groups())]
		}
		return n < s.n
	})
	return span, err
}

func matchPosition(s *search) (types.Value, error) {
	span, err := s.wanted()
	if span.Start < 0 {
		return types.NewInt(0), err
	}
	if s.wantEnd {
		span.Start = span.End
	}
	return types.NewInt(types.CharCount(s.text[:span.Start]) + 1), err
}

func matchGroups(s *search, yield func(types.Value) error) error {
	var stop error
	err := s.each(func(_ int64, spans []regex.Span) bool {
		var groups []types.Value
		for _, span := range spans[min(1, s.re.Groups()):] {
			groups = append(groups, textOf(s.text, span))
		}
		array := types.NewArray(types.Text, groups)
		if stop = s.call.Memory.CheckValue(array.Size()); stop == nil {
			stop = yield(array)
		}
		return stop == nil && s.global
	})
	return cmp.Or(err, stop)
}

func registerReplace(r *fn.Registry) {
	f := searcher{name: "regexp_replace", result: "text", allowsGlobal: true, doc: "replace matches of a regular expression"}
	f.optional, f.required = "replacement start n flags", 1
	f.scalar(r, replaceMatches)
	f.optional, f.required = "replacement flags", 2
	f.scalar(r, replaceMatches)
}

func replaceMatches(s *search) (types.Value, error) {
	if !s.hasN && !s.global {
		s.n = 1
	}
	b, copied := fn.Builder{Env: s.call.Env}, 0
	searchErr := s.each(func(n int64, spans []regex.Span) bool {
		if n >= s.n {
			b.Write(s.text[copied:spans[0].Start])
			s.writeReplacement(&b, spans)
			copied = spans[0].End
		}
		return n != s.n && b.Err() == nil
	})
	b.Write(s.text[copied:])
	text, err := b.Result()
	return types.NewText(text), cmp.Or(searchErr, err)
}

// writeReplacement expands \1 to \9, \& and \\. Any other backslash stands for itself.
func (s *search) writeReplacement(b *fn.Builder, spans []regex.Span) {
	for rest := s.replacement; rest != ""; {
		plain, after, escaped := strings.Cut(rest, `\`)
		if b.Write(plain); !escaped {
			return
		}
		group := -1
		if after != "" {
			group = strings.IndexByte("&123456789", after[0])
		}
		if group < 0 {
			b.Write(`\`)
			rest = strings.TrimPrefix(after, `\`)
			continue
		}
		if rest = after[1:]; group < len(spans) && spans[group].Start >= 0 {
			b.Write(textOf(s.text, spans[group]).Text())
		}
	}
}

func registerSplit(r *fn.Registry) {
	searcher{name: "regexp_split_to_table", result: "text", optional: "flags", doc: "the text between matches, as rows"}.set(r, split)
	searcher{name: "regexp_split_to_array", result: "text[]", optional: "flags", doc: "the text between matches, as an array"}.
		scalar(r, func(s *search) (types.Value, error) {
			return fn.Collect(s.call, func(c *fn.Call, _ []types.Value, emit func([]types.Value) error) error {
				return split(s, c.Yield(emit))
			}, nil)
		})
}

// split passes over an empty match at either end of the text, or just after another match.
func split(s *search, yield func(types.Value) error) error {
	var stop error
	done := 0
	err := s.each(func(_ int64, spans []regex.Span) bool {
		if match := spans[0]; match.Start < len(s.text) && match.End > done {
			stop = yield(types.NewText(s.text[done:match.Start]))
			done = match.End
		}
		return stop == nil
	})
	if err = cmp.Or(err, stop); err != nil {
		return err
	}
	return yield(types.NewText(s.text[done:]))
}
