package sqltest

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	variableName      = regexp.MustCompile(`^[A-Za-z_][\w.]*$`)
	variableReference = regexp.MustCompile(`\$\{[A-Za-z_][\w.]*\}`)
)

// variables maps names to values. A reference to any other name stays as it is,
// because $${a}$$ is SQL.
type variables map[string]string

func (v variables) expand(text string) string {
	return v.expandWith(text, func(value string) string { return value })
}

func (v variables) expandWith(text string, quote func(string) string) string {
	return variableReference.ReplaceAllStringFunc(text, func(reference string) string {
		if value, ok := v[reference[2:len(reference)-1]]; ok {
			return quote(value)
		}
		return reference
	})
}

func (v variables) expandAll(lines []string) []string {
	expanded := make([]string, len(lines))
	for i, line := range lines {
		expanded[i] = v.expand(line)
	}
	return expanded
}

// shortestDistinctive is the length below which a value is likelier to appear
// in a result by chance than by way of its variable.
const shortestDistinctive = 5

// contract puts references back in place of their values, so that a rewritten
// result holds in the next run too. A line that the old result had keeps its
// spelling.
func (v variables) contract(lines, old []string) []string {
	spelling := map[string]string{}
	for _, line := range old {
		spelling[v.expand(line)] = line
	}
	longestFirst := func(a, b string) int { return cmp.Or(len(v[b])-len(v[a]), cmp.Compare(a, b)) }
	var pairs []string
	for _, name := range slices.SortedFunc(maps.Keys(v), longestFirst) {
		if len(v[name]) >= shortestDistinctive {
			pairs = append(pairs, v[name], "${"+name+"}")
		}
	}
	replacer := strings.NewReplacer(pairs...)
	contracted := make([]string, len(lines))
	for i, line := range lines {
		contracted[i] = cmp.Or(spelling[line], replacer.Replace(line))
	}
	return contracted
}
