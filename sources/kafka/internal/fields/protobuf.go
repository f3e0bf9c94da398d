package fields

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bufbuild/protocompile/parser"
	"github.com/bufbuild/protocompile/reporter"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/plumbline-db/plumbline/sources"
)

// maxProtoName bounds a message's full name, which is repeated in that of each type within it.
const maxProtoName = 512

// builtInPackages hold the types that a registry supplies itself. Their names say how to read them, not their fields.
var builtInPackages = []string{"google.protobuf.", "google.type.", "confluent.type."}

// A protoReader resolves names itself: linking would need the files of builtInPackages, which a registry does not serve.
type protoReader struct {
	types    map[string]*shape // by full name
	messages []protoMessage
}

type protoMessage struct {
	name       string
	descriptor *descriptorpb.DescriptorProto
}

// readProtobuf takes the file's first message as the root, as serializers do unless told otherwise. A record may hold
// any other message of the file, so each that is no part of an earlier one is listed too, as the field "(Name)".
func readProtobuf(schema Schema) (*shape, error) {
	r := &protoReader{types: map[string]*shape{}}
	for _, reference := range schema.References {
		if _, err := r.declareFile(reference); err != nil {
			return nil, err
		}
	}
	file, err := r.declareFile(Document{Name: "schema", Text: schema.Text})
	if err != nil {
		return nil, err
	}
	if len(file.MessageType) == 0 {
		return nil, errors.New("it defines no message")
	}
	for _, message := range r.messages {
		if err := r.fill(message); err != nil {
			return nil, err
		}
	}
	return r.root(file, schema.Apart), nil
}

// ListedApart returns the messages that a subject lists as "(Name)". A later version must list them too, or one that
// comes into use would seem to have been dropped.
func ListedApart(subject sources.Subject) (messages []string) {
	for _, column := range subject.Columns {
		if name, isApart := strings.CutPrefix(column.ID, "("); isApart && strings.HasSuffix(name, ")") {
			messages = append(messages, strings.TrimSuffix(name, ")"))
		}
	}
	return messages
}

func (r *protoReader) root(file *descriptorpb.FileDescriptorProto, apart []string) *shape {
	first := r.types[qualify(file.GetPackage(), file.MessageType[0].GetName())]
	root := &shape{parts: []*shape{first}, record: true, notes: protoOptions(file.GetOptions().GetUninterpretedOption())}
	reached := map[*shape]bool{}
	reach(first, reached)
	for _, message := range file.MessageType[1:] {
		if other := r.types[qualify(file.GetPackage(), message.GetName())]; !reached[other] || slices.Contains(apart, message.GetName()) {
			name := "(" + message.GetName() + ")"
			root.fields = append(root.fields, field{name: name, id: name, shape: other})
			reach(other, reached)
		}
	}
	return root
}

func reach(from *shape, reached map[*shape]bool) {
	for pending := []*shape{from}; len(pending) > 0; pending = pending[1:] {
		if s := pending[0]; !reached[s] {
			reached[s] = true
			pending = append(pending, s.parts...)
			for _, f := range s.fields {
				pending = append(pending, f.shape)
			}
		}
	}
}

func (r *protoReader) declareFile(document Document) (*descriptorpb.FileDescriptorProto, error) {
	if bracketDepth(document.Text) > maxNesting {
		return nil, errTooDeep
	}
	handler := reporter.NewHandler(nil)
	tree, err := parser.Parse(document.Name, strings.NewReader(document.Text), handler)
	if err != nil {
		return nil, err
	}
	result, err := parser.ResultFromAST(tree, true, handler)
	if err != nil {
		return nil, err
	}
	file := result.FileDescriptorProto()
	return file, r.declare(file.GetPackage(), file.MessageType, file.EnumType)
}

// declare leaves the names of types to notes, since none of them is on the wire.
func (r *protoReader) declare(scope string, messages []*descriptorpb.DescriptorProto, enums []*descriptorpb.EnumDescriptorProto) error {
	if len(scope) > maxProtoName {
		return fmt.Errorf("a name is longer than %d bytes", maxProtoName)
	}
	for _, enum := range enums {
		s := &shape{name: "enum", notes: protoOptions(enum.GetOptions().GetUninterpretedOption())}
		for _, value := range enum.Value {
			s.labels = append(s.labels, fmt.Sprintf("%s = %d", value.GetName(), value.GetNumber()))
		}
		name := qualify(scope, enum.GetName())
		s.notes.setText("enum", name)
		r.types[name] = s
	}
	for _, message := range messages {
		name := qualify(scope, message.GetName())
		s := &shape{name: "message", tag: name, anonymous: true, record: true}
		s.notes = protoOptions(message.GetOptions().GetUninterpretedOption())
		s.notes.setText("message", name)
		if message.GetOptions().GetMapEntry() {
			s = &shape{name: "map"}
		}
		r.types[name] = s
		r.messages = append(r.messages, protoMessage{name, message})
		if err := r.declare(name, message.NestedType, message.EnumType); err != nil {
			return err
		}
	}
	return nil
}

func (r *protoReader) fill(message protoMessage) error {
	s := r.types[message.name]
	for _, descriptor := range message.descriptor.Field {
		f, err := r.field(message, descriptor)
		if err != nil {
			return err
		}
		switch {
		case s.record:
			s.fields = append(s.fields, f)
		case f.name == "key":
			s.name = "map[" + f.shape.name + "]"
		default:
			s.parts = []*shape{f.shape}
		}
	}
	return nil
}

func (r *protoReader) field(message protoMessage, descriptor *descriptorpb.FieldDescriptorProto) (field, error) {
	options := descriptor.GetOptions().GetUninterpretedOption()
	f := field{
		name: descriptor.GetName(), id: strconv.Itoa(int(descriptor.GetNumber())), notes: protoOptions(options),
		shape: &shape{name: strings.ToLower(strings.TrimPrefix(descriptor.GetType().String(), "TYPE_"))},
	}
	if name := descriptor.GetTypeName(); name != "" {
		if f.shape = r.resolve(name, message.name); f.shape == nil {
			return f, fmt.Errorf("the type %s of field %s.%s is not defined", name, message.name, f.name)
		}
		if f.shape.name == confluentDecimal {
			f.shape = &shape{name: confluentDecimal + decimalParameters(options)}
		}
	}
	switch descriptor.GetLabel() {
	case descriptorpb.FieldDescriptorProto_LABEL_REQUIRED:
		f.required = true
	case descriptorpb.FieldDescriptorProto_LABEL_REPEATED:
		if !strings.HasPrefix(f.shape.name, "map") {
			f.shape = &shape{name: "repeated", parts: []*shape{f.shape}}
		}
	}
	if descriptor.GetProto3Optional() {
		f.notes["optional"] = "true"
	} else if descriptor.OneofIndex != nil {
		f.notes.setText("oneof", message.descriptor.OneofDecl[descriptor.GetOneofIndex()].GetName())
	}
	return f, nil
}

// resolve looks for a name in scope and then in each scope around it.
func (r *protoReader) resolve(name, scope string) *shape {
	name, absolute := strings.CutPrefix(name, ".")
	if slices.ContainsFunc(builtInPackages, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
		return &shape{name: name}
	}
	for !absolute && scope != "" {
		if s := r.types[qualify(scope, name)]; s != nil {
			return s
		}
		scope = scope[:max(strings.LastIndexByte(scope, '.'), 0)]
	}
	return r.types[name]
}

func qualify(scope, name string) string {
	if scope == "" {
		return name
	}
	return scope + "." + name
}
