// Package pattern declares LIKE, SIMILAR TO, and the operators and functions of regular expressions.
package pattern

import (
	"github.com/plumbline-db/plumbline/internal/sql/builtin/lift"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/regex"
)

// Register declares the chapter.
func Register(r *fn.Registry) {
	for _, t := range []string{"text", "name", "bpchar"} {
		declare := func(symbol, name, negatedName, doc string, test predicate) {
			r.Operator(symbol, r.Scalar(t+name+"("+t+", text) bool", "matches "+doc, lift.Call2(test)))
			r.Operator("!"+symbol, r.Scalar(t+negatedName+"("+t+", text) bool", "does not match "+doc, lift.Call2(test.negated)))
		}
		declare("~~", "like", "nlike", "a LIKE pattern", likeText)
		declare("~~*", "iclike", "icnlike", "a LIKE pattern, in any case", likeFolded)
		declare("~", "regexeq", "regexne", "a regular expression", matching(regex.Options{}))
		declare("~*", "icregexeq", "icregexne", "a regular expression, in any case", matching(regex.Options{IgnoreCase: true}))
	}
	registerLike(r)
	registerSimilar(r)
	registerSearches(r)
	registerReplace(r)
	registerSplit(r)
}

// A predicate tests text against a pattern.
type predicate func(c *fn.Call, text, pattern string) (bool, error)

func (p predicate) negated(c *fn.Call, text, pattern string) (bool, error) {
	matches, err := p(c, text, pattern)
	return !matches, err
}

func matching(options regex.Options) predicate {
	return func(c *fn.Call, text, pattern string) (bool, error) {
		re, err := compile(c, pattern, options)
		if err != nil {
			return false, err
		}
		return re.Matches(text, c.Step)
	}
}

// compiled is a call's last pattern.
type compiled struct {
	pattern string
	options regex.Options
	re      *regex.Regexp
}

func compile(c *fn.Call, pattern string, options regex.Options) (*regex.Regexp, error) {
	if last, found := c.Memo.(*compiled); found && last.pattern == pattern && last.options == options {
		return last.re, nil
	}
	re, err := regex.Compile(pattern, options)
	if err != nil {
		return nil, err
	}
	c.Memo = &compiled{pattern, options, re}
	return re, c.Stopped()
}
