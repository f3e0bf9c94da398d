// Package rules reads and evaluates a rules file: environment values, and rules that target clusters and replicas.
// It knows nothing of which parameters exist; values are the text that the file gave.
package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Context is what rules can see of the environment, a cluster or a replica.
type Context struct {
	Kind Kind
	// Key is the object's id, or "environment".
	Key string
	// Attributes lacks those that the object has no value for.
	Attributes map[string]string
}

// Kind is a kind of Context, and the scope of a parameter.
type Kind string

// From the widest to the narrowest.
const (
	Environment Kind = "environment"
	Cluster     Kind = "cluster"
	Replica     Kind = "replica"
)

// The attributes of contexts.
const (
	ClusterID         = "cluster_id"
	ClusterName       = "cluster_name"
	IsBuiltin         = "is_builtin"
	ReplicaID         = "replica_id"
	ReplicaName       = "replica_name"
	ReplicaSize       = "replica_size"
	ReplicaSizeFamily = "replica_size_family"
)

var attributesOf = map[Kind][]string{
	Cluster: {ClusterID, ClusterName, IsBuiltin},
	Replica: {ClusterID, ClusterName, IsBuiltin, ReplicaID, ReplicaName, ReplicaSize, ReplicaSizeFamily},
}

// A File is a parsed rules file.
type File struct {
	Globals map[string]string
	Rules   []Rule
}

// A Rule gives values to the objects of one kind that meet all of its clauses. Its JSON form is in the catalog format.
type Rule struct {
	Kind       Kind              `json:"kind"`
	Clauses    []Clause          `json:"clauses,omitempty"`
	Parameters map[string]string `json:"parameters,omitempty"`
}

// A Clause holds when the attribute stands in that relation to any of the values; Negate then turns it round.
type Clause struct {
	Attribute string   `json:"attribute"`
	Op        string   `json:"op"`
	Values    []string `json:"values,omitempty"`
	Negate    bool     `json:"negate,omitempty"`
}

var operators = []string{"in", "startsWith", "endsWith", "contains", "matches"}

// Condition returns the rule's clauses in words.
func (r Rule) Condition() string {
	if len(r.Clauses) == 0 {
		return "every " + string(r.Kind)
	}
	words := make([]string, len(r.Clauses))
	for i, c := range r.Clauses {
		if words[i] = fmt.Sprintf("%s %s %q", c.Attribute, c.Op, c.Values); c.Negate {
			words[i] = "not " + words[i]
		}
	}
	return strings.Join(words, " and ")
}

// Matcher returns the test of whether the rule applies to a context. The rule must have come from Parse.
func (r Rule) Matcher() func(Context) bool {
	tests := make([]func(string) bool, len(r.Clauses))
	for i, c := range r.Clauses {
		tests[i] = c.test()
	}
	return func(context Context) bool {
		if context.Kind != r.Kind {
			return false
		}
		for i, c := range r.Clauses {
			value, known := context.Attributes[c.Attribute]
			if (known && tests[i](value)) == c.Negate {
				return false
			}
		}
		return true
	}
}

func (c Clause) test() func(string) bool {
	switch c.Op {
	case "startsWith":
		return anyOf(c.Values, strings.HasPrefix)
	case "endsWith":
		return anyOf(c.Values, strings.HasSuffix)
	case "contains":
		return anyOf(c.Values, strings.Contains)
	case "matches":
		patterns := make([]*regexp.Regexp, len(c.Values))
		for i, value := range c.Values {
			patterns[i] = regexp.MustCompile(value)
		}
		return anyOf(patterns, func(text string, pattern *regexp.Regexp) bool { return pattern.MatchString(text) })
	}
	set := make(map[string]bool, len(c.Values))
	for _, value := range c.Values {
		set[value] = true
	}
	return func(text string) bool { return set[text] }
}

func anyOf[T any](values []T, holds func(text string, value T) bool) func(string) bool {
	return func(text string) bool {
		return slices.ContainsFunc(values, func(value T) bool { return holds(text, value) })
	}
}
