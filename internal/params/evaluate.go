package params

import (
	"fmt"
	"maps"
	"slices"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/params/rules"
)

// serviceRule names the rule of an override that a flag service gave, since its rules stay with it.
const serviceRule = "flag service"

func ruleName(index int) string { return fmt.Sprintf("rules[%d]", index) }

// An evaluator works out the overrides that the stored rulings ask for, under the declarations of one state.
type evaluator struct {
	r           catalog.Reader
	environment map[string]string
	rules       []compiledRule
	// warnings say what was dropped, and why.
	warnings map[string]bool
}

type compiledRule struct {
	name    string
	matches func(rules.Context) bool
	values  map[string]string
}

func newEvaluator(r catalog.Reader) *evaluator {
	e := &evaluator{r: r, environment: map[string]string{}, warnings: map[string]bool{}}
	for _, p := range all(r) {
		e.environment[p.Name] = p.inEnvironment(r).value
	}
	if ruling := rulings.Get(r, environmentKey); ruling != nil {
		e.usable("environment", rules.Environment, ruling.Values)
		for i, rule := range ruling.Rules {
			name := ruleName(i)
			e.rules = append(e.rules, compiledRule{name, rule.Matcher(), e.usable(name, rule.Kind, rule.Parameters)})
		}
	}
	return e
}

// usable parses the values that may be set for a kind of context, and warns of the rest.
func (e *evaluator) usable(where string, kind rules.Kind, given map[string]string) map[string]string {
	values := make(map[string]string, len(given))
	for name, text := range given {
		switch p := find(e.r, name); {
		case p == nil:
			e.warnf(`%s: parameter "%s" is not declared`, where, name)
		case kind != rules.Environment && kind != p.Scope:
			e.warnf(`%s: parameter "%s" has the scope %s, and cannot be set for a %s`, where, name, p.Scope, kind)
		default:
			if value, err := p.parse(text); err != nil {
				e.warnf("%s: %v", where, err)
			} else {
				values[name] = value
			}
		}
	}
	return values
}

func (e *evaluator) warnf(format string, args ...any) {
	e.warnings[fmt.Sprintf(format, args...)] = true
}

// overridesFor returns what an object's overrides should be. For each parameter the first rule that matches decides,
// even when it gives the environment's value, which needs no override.
func (e *evaluator) overridesFor(context rules.Context) map[string]ruled {
	decided := map[string]ruled{}
	for name, value := range e.fromService(context) {
		decided[name] = ruled{value, serviceRule}
	}
	for _, rule := range e.rules {
		if !rule.matches(context) {
			continue
		}
		for name, value := range rule.values {
			if _, taken := decided[name]; !taken {
				decided[name] = ruled{value, rule.name}
			}
		}
	}
	maps.DeleteFunc(decided, func(name string, r ruled) bool { return r.Value == e.environment[name] })
	return decided
}

// fromService returns what a flag service said of an object. The service evaluates every flag in every context, and a
// replica's context holds its cluster's attributes, so a rule for a cluster shows in both. That is no mistake.
func (e *evaluator) fromService(context rules.Context) map[string]string {
	ruling := rulings.Get(e.r, context.Key)
	if ruling == nil {
		return nil
	}
	ofCluster := rulings.Get(e.r, context.Attributes[rules.ClusterID])
	given := maps.Clone(ruling.Values)
	maps.DeleteFunc(given, func(name, text string) bool {
		p := find(e.r, name)
		return p != nil && p.Scope != rules.Environment && p.Scope != context.Kind && ofCluster != nil && ofCluster.Values[name] == text
	})
	return e.usable(serviceRule, context.Kind, given)
}

// warningsOf returns why parts of the stored rulings have no effect, in order.
func warningsOf(r catalog.Reader) []string {
	e := newEvaluator(r)
	for _, ruling := range rulings.All(r) {
		if context, exists := contextOf(r, ruling.Key); exists {
			e.fromService(context)
		}
	}
	return slices.Sorted(maps.Keys(e.warnings))
}
