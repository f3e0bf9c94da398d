package fields

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/twmb/avro"
)

// connectName is how Kafka Connect and Debezium mark logical types of their own, such as a timestamp's unit.
const connectName = "connect.name"

var avroPrimitives = []string{"boolean", "int", "long", "float", "double", "bytes", "string"}

// An avroReader holds the named types defined so far, by full name.
type avroReader struct{ named map[string]*shape }

func readAvro(schema Schema) (*shape, error) {
	var cache avro.SchemaCache
	r := avroReader{named: map[string]*shape{}}
	read := func(text string) (*shape, error) {
		// Registries accept names, made from those of tables, that the specification does not.
		parsed, err := cache.Parse(text, avro.WithLaxNames(func(string) error { return nil }))
		if err != nil {
			return nil, err
		}
		return r.shape(parsed.Root(), ""), nil
	}
	seen := map[string]bool{}
	for _, reference := range schema.References {
		if seen[reference.Text] { // one schema under two subjects
			continue
		}
		seen[reference.Text] = true
		if _, err := read(reference.Text); err != nil {
			return nil, fmt.Errorf("reference %q: %w", reference.Name, err)
		}
	}
	return read(schema.Text)
}

func (r avroReader) shape(node *avro.SchemaNode, namespace string) *shape {
	s := &shape{name: node.Type, notes: avroNotes(node.Doc, node.Aliases, node.Props)}
	switch {
	case node.Type == "null":
		s.name, s.nullable = "", true
	case slices.Contains(avroPrimitives, node.Type):
	case node.Type == "union" && node.Branches != nil:
		s.name = ""
		for i := range node.Branches {
			s.parts = append(s.parts, r.shape(&node.Branches[i], namespace))
		}
	case node.Type == "array" && node.Items != nil:
		s.parts = []*shape{r.shape(node.Items, namespace)}
	case node.Type == "map" && node.Values != nil:
		s.parts = []*shape{r.shape(node.Values, namespace)}
	case node.Name != "" && slices.Contains([]string{"record", "error", "enum", "fixed"}, node.Type):
		r.define(s, node)
	default:
		if defined := r.lookUp(node.Type, namespace); defined != nil {
			return defined
		}
	}
	s.name = withLogicalType(s, node)
	return s
}

func (r avroReader) lookUp(name, namespace string) *shape {
	if defined := r.named[avroFullName(name, namespace)]; defined != nil {
		return defined
	}
	return r.named[strings.TrimPrefix(name, ".")]
}

func (r avroReader) define(s *shape, node *avro.SchemaNode) {
	name := avroFullName(node.Name, node.Namespace)
	dot := strings.LastIndexByte(name, '.')
	r.named[name], s.name, s.tag = s, node.Type+" "+name, name[dot+1:]
	switch node.Type {
	case "enum":
		s.labels = node.Symbols
		s.notes.setText("default", node.EnumDefault)
	case "fixed":
		s.name += fmt.Sprintf("(%d)", node.Size)
	default:
		s.record = true
		for i := range node.Fields {
			s.fields = append(s.fields, r.field(&node.Fields[i], name[:max(dot, 0)]))
		}
	}
}

func (r avroReader) field(node *avro.SchemaField, namespace string) field {
	f := field{name: node.Name, required: true, notes: avroNotes(node.Doc, node.Aliases, node.Props)}
	f.shape = r.shape(&node.Type, namespace)
	// A default of null comes and goes with nullability, which is reported as such.
	if node.HasDefault && node.Default != nil {
		f.notes["default"] = encodeProperty(node.Default)
	}
	if node.Order != "ascending" {
		f.notes.setText("order", node.Order)
	}
	return f
}

func avroFullName(name, namespace string) string {
	if namespace == "" || strings.Contains(name, ".") {
		return name
	}
	return namespace + "." + name
}

// withLogicalType moves what says how to interpret a value from the shape's notes into its name.
func withLogicalType(s *shape, node *avro.SchemaNode) string {
	logical := node.LogicalType
	if logical == "decimal" {
		logical = fmt.Sprintf("decimal(%d,%d)", node.Precision, node.Scale)
		delete(s.notes, "precision")
		delete(s.notes, "scale")
	}
	if name, marked := node.Props[connectName].(string); marked && logical == "" && slices.Contains(avroPrimitives, node.Type) {
		logical = name
		delete(s.notes, connectName)
	}
	if logical == "" || s.name == "" {
		return s.name
	}
	delete(s.notes, "logicalType")
	return logical + " as " + s.name
}

func avroNotes(doc string, aliases []string, properties map[string]any) notes {
	n := notes{}
	for key, value := range properties {
		n[key] = encodeProperty(value)
	}
	n.setText("doc", doc)
	if len(aliases) > 0 {
		n["aliases"] = encodeProperty(slices.Sorted(slices.Values(aliases)))
	}
	return n
}

// encodeProperty takes any JSON value, as the library decodes it.
func encodeProperty(value any) string {
	text, err := json.Marshal(value)
	if err != nil { // it holds NaN or an infinity
		return quote(fmt.Sprint(value))
	}
	return string(text)
}
