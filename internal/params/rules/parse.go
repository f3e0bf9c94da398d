package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxNodes bounds what YAML's aliases can make of a small file.
const maxNodes = 4_000_000

// Parse reads a rules file, flat or scoped. Any fault rejects all of it, with the fault's JSON path.
func Parse(data []byte) (File, error) {
	root, err := readDocument(data)
	if err != nil {
		return File{}, err
	}
	if isNull(root) {
		return File{}, ErrBlank
	}
	p := &parser{}
	top := p.at("$", root)
	var file File
	if isScoped(root) {
		file = p.scoped(top)
	} else {
		file.Globals = p.parameters(top)
	}
	if p.err != nil {
		return File{}, p.err
	}
	return file, nil
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

func isScoped(root *yaml.Node) bool {
	for i := 0; i < len(root.Content); i += 2 {
		if slices.Contains([]string{"version", "globalParameters", "rules"}, root.Content[i].Value) {
			return true
		}
	}
	return false
}

// A parser keeps the first fault. After one, its walks visit nothing.
type parser struct {
	err   error
	nodes int
}

// A place is a node with its path.
type place struct {
	*yaml.Node
	path string
}

func (p *parser) at(path string, node *yaml.Node) place {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	at := place{node, path}
	if p.nodes++; p.nodes > maxNodes {
		p.fail(at, "the file has more than %d values", maxNodes)
	}
	return at
}

func (p *parser) fail(at place, format string, args ...any) {
	if p.err != nil {
		return
	}
	where := at.path
	if at.Line > 0 {
		where += fmt.Sprintf(" (line %d)", at.Line)
	}
	p.err = fmt.Errorf("%s: %s", where, fmt.Sprintf(format, args...))
}

// fields visits an object's fields, and fails if one is repeated or a required one is missing.
func (p *parser) fields(object place, visit func(name string, value place), required ...string) {
	if object.Kind != yaml.MappingNode {
		p.fail(object, "expected an object")
	}
	seen := map[string]bool{}
	for i := 0; i+1 < len(object.Content) && p.err == nil; i += 2 {
		name := p.text(p.at(object.path, object.Content[i]))
		value := p.at(object.path+"."+name, object.Content[i+1])
		if seen[name] {
			p.fail(value, "given twice")
		}
		seen[name] = true
		visit(name, value)
	}
	for _, name := range required {
		if !seen[name] {
			p.fail(object, "the field %s is missing", name)
		}
	}
}

func (p *parser) items(list place, visit func(place)) {
	if list.Kind != yaml.SequenceNode {
		p.fail(list, "expected a list")
	}
	for i := 0; i < len(list.Content) && p.err == nil; i++ {
		visit(p.at(fmt.Sprintf("%s[%d]", list.path, i), list.Content[i]))
	}
}

func (p *parser) text(value place) string {
	switch {
	case value.Kind != yaml.ScalarNode, isNull(value.Node):
		p.fail(value, "expected a string, a number or a boolean")
	case strings.ContainsRune(value.Value, 0):
		p.fail(value, "a NUL character is not allowed")
	}
	return value.Value
}

func (p *parser) oneOf(value place, what string, allowed []string) string {
	text := p.text(value)
	if !slices.Contains(allowed, text) {
		p.fail(value, "unknown %s %q; use one of %s", what, text, strings.Join(allowed, ", "))
	}
	return text
}

func (p *parser) boolean(value place) bool {
	text := strings.ToLower(p.text(value))
	if text != "true" && text != "false" {
		p.fail(value, "expected true or false")
	}
	return text == "true"
}

func (p *parser) unknown(value place, known string) { p.fail(value, "unknown field; use %s", known) }

// parameters leaves out nulls, which are no opinion.
func (p *parser) parameters(object place) map[string]string {
	values := map[string]string{}
	p.fields(object, func(name string, value place) {
		if !isNull(value.Node) {
			values[name] = p.text(value)
		}
	})
	return values
}

func (p *parser) scoped(object place) (file File) {
	p.fields(object, func(name string, value place) {
		switch name {
		case "version":
			if version := p.text(value); version != "2" {
				p.fail(value, "version %s is not supported; use 2", version)
			}
		case "release":
		case "globalParameters":
			file.Globals = p.parameters(value)
		case "rules":
			p.items(value, func(rule place) { file.Rules = append(file.Rules, p.rule(rule)) })
		default:
			p.unknown(value, "version, globalParameters or rules")
		}
	}, "version")
	return file
}

func (p *parser) rule(object place) (rule Rule) {
	var clauses []place // read last, since the kind decides their attributes
	p.fields(object, func(name string, value place) {
		switch name {
		case "contextKind":
			rule.Kind = Kind(p.oneOf(value, "context kind", []string{string(Cluster), string(Replica)}))
		case "clauses":
			p.items(value, func(clause place) { clauses = append(clauses, clause) })
		case "parameters":
			rule.Parameters = p.parameters(value)
		default:
			p.unknown(value, "contextKind, clauses or parameters")
		}
	}, "contextKind", "parameters")
	for _, clause := range clauses {
		rule.Clauses = append(rule.Clauses, p.clause(clause, rule.Kind))
	}
	return rule
}

func (p *parser) clause(object place, kind Kind) (clause Clause) {
	var values []place // read last, since the attribute and the operator decide what they may be
	p.fields(object, func(name string, value place) {
		switch name {
		case "attribute":
			clause.Attribute = p.oneOf(value, string(kind)+" attribute", attributesOf[kind])
		case "op":
			clause.Op = p.oneOf(value, "operator", operators)
		case "values":
			p.items(value, func(item place) { values = append(values, item) })
		case "negate":
			clause.Negate = p.boolean(value)
		default:
			p.unknown(value, "attribute, op, values or negate")
		}
	}, "attribute", "op", "values")
	for _, value := range values {
		clause.Values = append(clause.Values, p.operand(clause, value))
	}
	return clause
}

func (p *parser) operand(clause Clause, value place) string {
	text := p.text(value)
	if clause.Op == "matches" {
		if _, err := regexp.Compile(text); err != nil {
			p.fail(value, "%v", err)
		}
	} else if clause.Op == "in" && clause.Attribute == IsBuiltin {
		return fmt.Sprint(p.boolean(value))
	}
	return text
}
