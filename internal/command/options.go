package command

import (
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sql/lex"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/sources"
)

// Options are those that a statement gave, by name, without defaults. Durable records hold them as they are.
type Options map[string]Value

// A Value is an option's values, or the secret that holds its value: by name as parsed, and by id once stored.
type Value struct {
	Values []string `json:"values,omitempty"`
	Secret string   `json:"secret,omitempty"`
}

// Options reads a parenthesised list of the declared options. An = after a name is optional.
func (p *Parser) Options(declared []sources.Option) Options {
	return p.OptionsOr(declared, func() bool { return false })
}

// OptionsOr is Options for a list that may hold other entries too. other reads one if it is next, and says so.
func (p *Parser) OptionsOr(declared []sources.Option, other func() bool) Options {
	options := Options{}
	p.List(func() {
		if other() {
			return
		}
		offset := p.Offset()
		option := p.OptionName(declared)
		if _, repeated := options[option.Name]; repeated {
			p.FailAt(offset, sqlerr.New(sqlerr.SyntaxError, "option %s is given twice", option.Name))
		}
		p.Accept("=")
		options[option.Name] = p.optionValue(option)
	})
	return options
}

// OptionName reads the name of one of the declared options.
func (p *Parser) OptionName(declared []sources.Option) sources.Option {
	var found sources.Option
	names := make([]string, len(declared))
	for i, option := range declared {
		if names[i] = option.Name; len(option.Name) > len(found.Name) && p.At(option.Name) {
			found = option
		}
	}
	switch {
	case found.Name != "":
		p.Expect(found.Name)
	case p.At("SSH TUNNEL"):
		p.FailAt(p.Offset(), sqlerr.Unsupported("SSH TUNNEL").WithHint("Run the tunnel yourself, and give its local address."))
	case p.At("AWS PRIVATELINK"):
		p.FailAt(p.Offset(), sqlerr.Unsupported("AWS PRIVATELINK").WithHint("Give the endpoint's own address."))
	case p.token.Kind != lex.Word:
		p.Expected("an option's name")
	default:
		err := sqlerr.New(sqlerr.SyntaxError, "unknown option %s", strings.ToUpper(p.token.Text))
		if len(names) > 0 {
			err = err.WithHint("Use %s.", Alternatives(names))
		}
		p.FailAt(p.Offset(), err)
	}
	return found
}

func (p *Parser) optionValue(option sources.Option) Value {
	switch option.Type {
	case sources.Secret, sources.TextOrSecret:
		if p.Accept("SECRET") {
			return Value{Secret: p.Name()}
		}
		if option.Type == sources.Secret {
			p.FailAt(p.Offset(), sqlerr.New(sqlerr.SyntaxError, "option %s must be a secret", option.Name).
				WithHint("Run CREATE SECRET name AS '...', then write %s SECRET name.", option.Name))
		}
	case sources.Integer:
		return Value{Values: []string{strconv.FormatInt(p.Integer(), 10)}}
	case sources.Boolean:
		return Value{Values: []string{strconv.FormatBool(p.At(",") || p.At(")") || p.boolean(option))}}
	case sources.TextList, sources.TextMap:
		return Value{Values: p.optionList(option)}
	}
	return Value{Values: []string{p.choice(option)}}
}

func (p *Parser) optionList(option sources.Option) (values []string) {
	if option.Type == sources.TextList && !p.At("(") {
		return []string{p.choice(option)}
	}
	p.List(func() {
		if option.Type == sources.TextMap {
			values = append(values, p.Literal())
			p.Accept("=")
		}
		values = append(values, p.choice(option))
	})
	return values
}

func (p *Parser) boolean(option sources.Option) bool {
	option.Choices = []string{"true", "false", "on", "off"}
	value := p.choice(option)
	return value == "true" || value == "on"
}

// choice reads a value. Among Choices, case does not matter, nor - against _.
func (p *Parser) choice(option sources.Option) string {
	offset, value := p.Offset(), p.Literal()
	if len(option.Choices) == 0 {
		return value
	}
	for p.Accept("-") { // SCRAM-SHA-256, unquoted
		value += "-" + p.Literal()
	}
	i := slices.IndexFunc(option.Choices, func(choice string) bool {
		return strings.EqualFold(strings.ReplaceAll(choice, "-", "_"), strings.ReplaceAll(value, "-", "_"))
	})
	if i < 0 {
		p.FailAt(offset, sqlerr.New(sqlerr.InvalidParameterValue, "option %s must be %s", option.Name, Alternatives(option.Choices)))
		return ""
	}
	return option.Choices[i]
}

// Complete fails if a required option is missing.
func (o Options) Complete(declared []sources.Option) error {
	for _, option := range declared {
		if _, given := o[option.Name]; option.Required && !given {
			return sqlerr.New(sqlerr.InvalidParameterValue, "option %s is required", option.Name)
		}
	}
	return nil
}

// Values returns the options with their defaults, and without those that are secrets.
func (o Options) Values(declared []sources.Option) sources.Values {
	values := sources.Values{}
	for _, option := range declared {
		switch value, given := o[option.Name]; {
		case given && value.Secret == "":
			values[option.Name] = value.Values
		case !given && option.Default != "":
			values[option.Name] = []string{option.Default}
		}
	}
	return values
}

// SQL writes the options as a statement gives them, in their declared order, without the parentheses.
// secretName turns a stored secret's id into its name; it may be nil where no option is a secret.
func (o Options) SQL(declared []sources.Option, secretName func(id string) string) string {
	var entries []string
	for _, option := range declared {
		switch value, given := o[option.Name]; {
		case !given:
		case value.Secret != "":
			entries = append(entries, option.Name+" = SECRET "+lex.QuoteName(secretName(value.Secret)))
		default:
			entries = append(entries, option.Name+" = "+valuesSQL(option.Type, value.Values))
		}
	}
	return strings.Join(entries, ", ")
}

func valuesSQL(t sources.OptionType, values []string) string {
	if t == sources.Integer || t == sources.Boolean {
		return values[0]
	}
	var items []string
	for i, value := range values {
		if t == sources.TextMap && i%2 == 1 {
			items[len(items)-1] += " " + lex.QuoteString(value)
		} else {
			items = append(items, lex.QuoteString(value))
		}
	}
	if t == sources.TextList || t == sources.TextMap {
		return "(" + strings.Join(items, ", ") + ")"
	}
	return items[0]
}
