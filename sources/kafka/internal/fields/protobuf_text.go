package fields

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/descriptorpb"
)

const confluentDecimal = "confluent.type.Decimal"

// protoOptions spells options as the parser left them, which is already free of layout and comments.
func protoOptions(options []*descriptorpb.UninterpretedOption) notes {
	n := notes{}
	for _, option := range options {
		names := make([]string, len(option.Name))
		for i, part := range option.Name {
			if names[i] = part.GetNamePart(); part.GetIsExtension() {
				names[i] = "(" + names[i] + ")"
			}
		}
		n.merge(notes{strings.Join(names, "."): quote(optionValue(option))})
	}
	return n
}

func optionValue(option *descriptorpb.UninterpretedOption) string {
	switch {
	case option.PositiveIntValue != nil:
		return strconv.FormatUint(option.GetPositiveIntValue(), 10)
	case option.NegativeIntValue != nil:
		return strconv.FormatInt(option.GetNegativeIntValue(), 10)
	case option.DoubleValue != nil:
		return strconv.FormatFloat(option.GetDoubleValue(), 'g', -1, 64)
	}
	return cmp.Or(option.GetIdentifierValue(), option.GetAggregateValue(), string(option.GetStringValue()))
}

var (
	parameter      = regexp.MustCompile(`[^{}]+`)
	parameterKey   = regexp.MustCompile(`key\s*:\s*"(precision|scale)"`)
	parameterValue = regexp.MustCompile(`value\s*:\s*"(-?\d+)"`)
)

// decimalParameters finds the precision and scale that Kafka Connect puts among the params of (confluent.field_meta).
func decimalParameters(options []*descriptorpb.UninterpretedOption) string {
	found := map[string]string{}
	for _, option := range options {
		for _, text := range parameter.FindAllString(option.GetAggregateValue(), -1) {
			if key, value := parameterKey.FindStringSubmatch(text), parameterValue.FindStringSubmatch(text); key != nil && value != nil {
				found[key[1]] = value[1]
			}
		}
	}
	if len(found) == 0 {
		return ""
	}
	return "(" + found["precision"] + "," + found["scale"] + ")"
}

// protoToken matches a comment, a string or a bracket.
var protoToken = regexp.MustCompile(`//[^\n]*|(?s:/\*.*?(?:\*/|$))|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|[][{}<>]`)

// bracketDepth is how deeply the text nests, or some number over maxNesting. The parser's later passes recurse.
func bracketDepth(text string) (deepest int) {
	for depth := 0; deepest <= maxNesting; deepest = max(deepest, depth) {
		token := protoToken.FindStringIndex(text)
		if token == nil {
			break
		}
		switch text[token[0]] {
		case '{', '[', '<':
			depth++
		case '}', ']', '>':
			depth = max(depth-1, 0)
		}
		text = text[token[1]:]
	}
	return deepest
}
