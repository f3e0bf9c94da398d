package rules

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"

	"github.com/plumbline-db/plumbline/internal/textfile"
)

// ErrBlank is the error for a file with nothing in it, which is what a file looks like while it is being written.
var ErrBlank = errors.New("the file is blank; write {} to remove every override")

// readDocument returns the tree of a JSON or YAML file, in UTF-8 or in UTF-16 with a byte-order mark.
func readDocument(data []byte) (*yaml.Node, error) {
	data, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	// YAML readers reject some JSON, such as surrogate pairs and some tabs, so JSON has its own reader.
	jsonErr := json.Unmarshal(data, new(json.RawMessage))
	if jsonErr == nil {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		return jsonNode(decoder)
	}
	node, err := readYAML(data)
	if syntax, is := errors.AsType[*json.SyntaxError](jsonErr); is && err != nil && bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n")), syntax)
	}
	return node, err
}

func readYAML(data []byte) (*yaml.Node, error) {
	var document yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	switch err := decoder.Decode(&document); {
	case errors.Is(err, io.EOF), len(bytes.TrimSpace(data)) == 0:
		return nil, ErrBlank
	case err != nil:
		return nil, fmt.Errorf("%w%s", err, textfile.YAMLClue(string(data), 1))
	}
	if err := decoder.Decode(new(yaml.Node)); !errors.Is(err, io.EOF) {
		return nil, errors.New("there is more after the end of the first document")
	}
	return document.Content[0], nil
}

// jsonNode reads one value of valid JSON. Numbers keep their digits.
func jsonNode(decoder *json.Decoder) (*yaml.Node, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: fmt.Sprint(token)}
	switch token {
	case nil:
		node.Tag = "!!null"
		return node, nil
	case json.Delim('{'):
		node.Kind = yaml.MappingNode
	case json.Delim('['):
		node.Kind = yaml.SequenceNode
	default:
		return node, nil
	}
	for decoder.More() {
		child, err := jsonNode(decoder)
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, child)
	}
	_, err = decoder.Token()
	return node, err
}
