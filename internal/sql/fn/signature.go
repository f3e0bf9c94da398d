package fn

import (
	"errors"
	"fmt"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// parseSignature reads a declaration. Types have their pg_type names, with [] for an array.
//
//	substr(text, int4) text
//	make_interval(years int4 = 0, months int4 = 0) interval
//	concat_ws(text, variadic any) text
//	json_each(from_json json) (key text, value json)
//	information_schema._pg_expandarray(anyarray) (x anyelement, n int4)
func parseSignature(signature string) (*Function, error) {
	name, rest, _ := strings.Cut(signature, "(")
	args, result, found := strings.Cut(rest, ") ")
	if !found {
		return nil, errors.New("want name(arguments) result")
	}
	f := &Function{Schema: "pg_catalog", Name: name, Volatility: Immutable}
	if schema, name, qualified := strings.Cut(name, "."); qualified {
		f.Schema, f.Name = schema, name
	}
	for text := range strings.SplitSeq(args, ", ") {
		if text == "" {
			break
		}
		text, f.Variadic = strings.CutPrefix(text, "variadic ")
		arg, err := parseArg(text)
		if err != nil {
			return nil, err
		}
		f.Args = append(f.Args, arg)
	}
	return f, f.parseResult(result)
}

func (f *Function) parseResult(result string) error {
	outputs, hasOutputs := strings.CutPrefix(result, "(")
	if !hasOutputs {
		arg, err := parseArg(result)
		f.Result = arg.Type
		return err
	}
	for text := range strings.SplitSeq(strings.TrimSuffix(outputs, ")"), ", ") {
		arg, err := parseArg(text)
		if err != nil {
			return err
		}
		f.Outputs = append(f.Outputs, types.Field{Name: arg.Name, Type: arg.Type, Modifier: types.NoModifier})
	}
	f.Result = types.Record
	if len(f.Outputs) == 1 {
		f.Result = f.Outputs[0].Type
	}
	return nil
}

func parseArg(text string) (Arg, error) {
	var arg Arg
	text, literal, hasDefault := strings.Cut(text, " = ")
	if hasDefault {
		arg.Default = &literal
	}
	if name, typeName, named := strings.Cut(text, " "); named {
		arg.Name, text = name, typeName
	}
	if elem, isArray := strings.CutSuffix(text, "[]"); isArray {
		text = "_" + elem
	}
	if arg.Type = types.ByName(text); arg.Type == nil {
		return arg, fmt.Errorf("no type is named %q", text)
	}
	return arg, nil
}
