package bind

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// builtinsOf15 lists what PostgreSQL 15 has, so that an error can tell "not supported" from "does not exist".
// TestListOfBuiltins compares it with a real server's catalog, and writes it when given -rewrite.
//
//go:embed postgres15.txt
var builtinsOf15 string

type builtins struct {
	types                map[string]bool
	functions, operators map[string][]signature
}

// A signature has a nil type wherever Plumbline lacks PostgreSQL's.
type signature struct {
	args     []*types.Type
	required int  // the rest have defaults
	variadic bool // the last repeats
}

// postgres reads the list when the first name fails to resolve. A line is a kind, a name and the arguments' types, each
// marked with "?" if it has a default, or "..." if it is variadic.
var postgres = sync.OnceValue(func() builtins {
	all := builtins{types: map[string]bool{}, functions: map[string][]signature{}, operators: map[string][]signature{}}
	for line := range strings.Lines(builtinsOf15) {
		words := strings.Fields(line)
		switch kind, name := words[0], words[1]; kind {
		case "type":
			all.types[name] = true
		case "function":
			all.functions[name] = append(all.functions[name], readSignature(words[2:]))
		case "operator":
			all.operators[name] = append(all.operators[name], readSignature(words[2:]))
		}
	}
	return all
})

func readSignature(words []string) signature {
	var s signature
	for _, word := range words {
		name, optional := strings.CutSuffix(word, "?")
		name, s.variadic = strings.CutSuffix(name, "...")
		if name == "timetz" {
			name = "time" // which PostgreSQL converts unasked
		}
		if s.args = append(s.args, types.ByName(name)); !optional {
			s.required++
		}
	}
	return s
}

// anyAccepts reports whether PostgreSQL has an overload that could take arguments of these types.
func (b *binder) anyAccepts(overloads []signature, actual []*types.Type) bool {
	for _, s := range overloads {
		if declared, fits := s.lineUp(actual); fits && b.accepts(actual, declared) {
			return true
		}
	}
	return false
}

func (s signature) lineUp(actual []*types.Type) (declared []*types.Type, fits bool) {
	if len(actual) < s.required || (len(actual) > len(s.args) && !s.variadic) {
		return nil, false
	}
	for i, given := range actual {
		t := s.args[min(i, len(s.args)-1)]
		if t == nil {
			// Only a literal can become a value of a type that we lack.
			if t = types.Any; given != types.Unknown {
				return nil, false
			}
		}
		declared = append(declared, t)
	}
	return declared, true
}
