package parse

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// A layout has a message's fields by their names in JSON.
type layout map[string]*field

// A field says where one field of a message lies in its struct, and how it is read.
type field struct {
	index   int
	wrapper reflect.Type // the struct that holds it, if it is an alternative of a oneof
	enum    protoreflect.EnumValueDescriptors
	message func() layout
}

var (
	layouts      sync.Map // from a message's pointer type to its func() layout
	resultLayout = lazyLayout(reflect.TypeFor[*pg.ParseResult]())
)

// lazyLayout puts off the work, since messages refer to each other and most are never met.
func lazyLayout(pointer reflect.Type) func() layout {
	lazy, _ := layouts.LoadOrStore(pointer, sync.OnceValue(func() layout { return layoutOf(pointer.Elem()) }))
	return lazy.(func() layout)
}

func layoutOf(t reflect.Type) layout {
	sample := reflect.New(t)
	message := sample.Interface().(proto.Message).ProtoReflect()
	descriptors := message.Descriptor().Fields()
	fields := make(layout, descriptors.Len())
	for i := range descriptors.Len() {
		descriptor := descriptors.Get(i)
		f := &field{index: structIndex(t, descriptor)}
		holds := t.Field(f.index).Type
		if descriptor.ContainingOneof() != nil {
			// Nothing but setting an alternative tells the type that wraps it.
			message.Set(descriptor, message.NewField(descriptor))
			f.wrapper = sample.Elem().Field(f.index).Elem().Type().Elem()
			holds = f.wrapper.Field(0).Type
		}
		if descriptor.IsList() {
			holds = holds.Elem()
		}
		if descriptor.Message() != nil {
			f.message = lazyLayout(holds)
		}
		if descriptor.Enum() != nil {
			f.enum = descriptor.Enum().Values()
		}
		fields[descriptor.JSONName()] = f
	}
	return fields
}

// structIndex finds a field, or its oneof, by the tags of a generated struct.
func structIndex(t reflect.Type, descriptor protoreflect.FieldDescriptor) int {
	return slices.IndexFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool {
		if oneof := descriptor.ContainingOneof(); oneof != nil {
			return f.Tag.Get("protobuf_oneof") == string(oneof.Name())
		}
		return strings.Contains(f.Tag.Get("protobuf"), ",name="+string(descriptor.Name())+",")
	})
}
