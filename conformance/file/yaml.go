package file

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/plumbline-db/plumbline/internal/textfile"
)

// readPiece adds one YAML document to d. Its lines are the file's from firstLine on.
func readPiece(text []byte, firstLine int, d *document) error {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var root yaml.Node
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return fmt.Errorf("%w%s", explainYAML(err, firstLine), textfile.YAMLClue(string(text), firstLine))
	}
	c := &yamlCursor{node: root.Content[0]}
	if err := d.read(c); err != nil {
		return fmt.Errorf("line %d: %w", firstLine+c.node.Line-1, err)
	}
	var next yaml.Node
	switch err := decoder.Decode(&next); {
	case errors.Is(err, io.EOF):
	case err != nil:
		return explainYAML(err, firstLine)
	case next.Content[0].ShortTag() != "!!null":
		return fmt.Errorf("line %d: there is more than one document", firstLine+next.Line-1)
	}
	return nil
}

var yamlMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)

func explainYAML(err error, firstLine int) error {
	parts := yamlMessage.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1]) // the parser names no line when it is the first, or not known
	if line == 0 {
		return fmt.Errorf("invalid YAML: %s", parts[2])
	}
	return fmt.Errorf("line %d: invalid YAML: %s", firstLine+line-1, parts[2])
}

// A yamlCursor stays on the node at fault after an error.
type yamlCursor struct{ node *yaml.Node }

func (c *yamlCursor) value() *yaml.Node {
	if c.node.Kind == yaml.AliasNode {
		return c.node.Alias
	}
	return c.node
}

func (c *yamlCursor) shape() (shape, error) {
	switch node := c.value(); {
	case node.Kind == yaml.SequenceNode:
		return list, nil
	case node.Kind == yaml.MappingNode:
		return object, nil
	case node.ShortTag() == "!!null":
		return null, nil
	}
	return scalar, nil
}

// scalar returns the text as it was written, so that the key 010 is not the number 8.
func (c *yamlCursor) scalar() ([]byte, error) { return []byte(c.value().Value), nil }

func (c *yamlCursor) list(item func() error) error {
	outer := c.node
	for _, c.node = range c.value().Content {
		if err := item(); err != nil {
			return err
		}
	}
	c.node = outer
	return nil
}

func (c *yamlCursor) object(field func(name []byte) error) error {
	outer, pairs := c.node, c.value().Content
	for i := 0; i+1 < len(pairs); i += 2 {
		c.node = pairs[i]
		if c.node.ShortTag() == "!!merge" {
			return errors.New("merge keys (<<) are not supported; write the fields out")
		}
		name := []byte(c.value().Value)
		c.node = pairs[i+1]
		if err := field(name); err != nil {
			return err
		}
	}
	c.node = outer
	return nil
}
