// Package fields reads Avro, Protobuf and JSON schemas as lists of columns under dotted paths.
//
// Each format has a reader that builds a graph of shapes, which may have cycles; one walk then lists the graph's
// fields. Time and memory are bounded whatever the text holds.
package fields

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/plumbline-db/plumbline/sources"
)

// maxNesting bounds the brackets of a text, and the chains of definitions that a reader follows.
const maxNesting = 500

var errTooDeep = errors.New("it is nested too deeply")

// A Document is a schema's text, under the name by which others refer to it.
type Document struct {
	Name, Text string
}

// A Schema is a registered text with all that it refers to.
type Schema struct {
	// Format is AVRO, PROTOBUF or JSON.
	Format string
	Text   string
	// References are in an order in which each comes after those that it uses.
	References []Document
	// Apart names the Protobuf messages to list by themselves even if another uses them; see ListedApart.
	Apart []string
}

// Digest changes whenever any of the texts does.
func (s Schema) Digest() string {
	hash := sha256.New()
	for _, document := range append([]Document{{s.Format, s.Text}}, s.References...) {
		fmt.Fprintf(hash, "%d:%s%d:%s", len(document.Name), document.Name, len(document.Text), document.Text)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

var readers = map[string]func(Schema) (*shape, error){"AVRO": readAvro, "PROTOBUF": readProtobuf, "JSON": readJSONSchema}

// Describe returns what of a subject comes from its text. A text that cannot be read gives an unreadable subject.
func (s Schema) Describe() sources.Subject {
	subject, err := s.describe()
	if err != nil {
		subject = sources.Subject{Unreadable: fmt.Sprintf("cannot read the %s schema: %.300s", s.Format, err)}
	}
	subject.Digest = s.Digest()
	return subject
}

func (s Schema) describe() (subject sources.Subject, err error) {
	read, known := readers[s.Format]
	if !known {
		return subject, errors.New("the format is not known")
	}
	defer func() { // whoever can register a schema must not be able to stop the server through a parser's bug
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the parser failed: %v", cause)
		}
	}()
	root, err := read(s)
	if err != nil {
		return subject, err
	}
	subject, err = flatten(root)
	subject.Type = strings.ToLower(s.Format) + " " + subject.Type
	subject.Unordered = s.Format == "JSON"
	return subject, err
}
