package sqltest_test

import (
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/sr"

	"github.com/plumbline-db/plumbline/internal/testserver/fakekafka"
)

// A kafkaStage holds the stand-ins of "require kafka", and the commands that work them.
type kafkaStage struct {
	t          *testing.T
	broker     *fakekafka.Broker
	registry   *fakekafka.Registry
	registered map[string]sr.SubjectSchema // the last, by subject
}

func (s *stage) useKafka() {
	k := &kafkaStage{s.t, fakekafka.StartBroker(s.t), fakekafka.StartRegistry(s.t, nil), map[string]sr.SubjectSchema{}}
	s.extensions.Variables["kafka.broker"], s.extensions.Variables["registry.url"] = k.broker.Addr(), k.registry.URL
	commands := s.extensions.Commands
	commands["topic"], commands["subject"], commands["produce"], commands["registry"] = k.topic, k.subject, k.produce, k.answer
}

func (k *kafkaStage) topic(_ context.Context, args []string) error {
	switch {
	case len(args) >= 2 && args[0] == "create":
		k.broker.AddTopics(k.t, args[1:]...)
		return nil
	case len(args) == 2 && args[0] == "delete":
		return k.broker.DeleteTopic(args[1])
	}
	return errors.New(`expected "topic create NAME..." or "topic delete NAME"`)
}

// avroField matches "name type", or a JSON object, which must come last.
var avroField = regexp.MustCompile(`\w+ \w+|\{.*\}`)

func (k *kafkaStage) subject(_ context.Context, args []string) error {
	if len(args) < 2 {
		return errors.New(`expected "subject NAME ACTION"`)
	}
	name, text := args[0], strings.Join(args[2:], " ")
	switch args[1] {
	case "avro":
		k.registered[name] = k.registry.Register(k.t, name, fakekafka.Avro(avroField.FindAllString(text, -1)...))
	case "protobuf":
		k.registered[name] = k.registry.Register(k.t, name, sr.Schema{Type: sr.TypeProtobuf, Schema: text})
	case "json":
		k.registered[name] = k.registry.Register(k.t, name, sr.Schema{Type: sr.TypeJSON, Schema: text})
	case "delete":
		k.registry.Delete(k.t, name)
	case "delete-latest":
		k.registry.DeleteLatest(k.t, name)
	case "purge":
		k.registry.Purge(k.t, name)
	default:
		return errors.New("expected avro, protobuf, json, delete, delete-latest or purge")
	}
	return nil
}

func (k *kafkaStage) produce(_ context.Context, args []string) error {
	switch {
	case len(args) == 2:
		k.broker.Produce(k.t, fakekafka.Record(args[0], k.registered[args[1]].ID))
	case len(args) == 3 && args[2] == "header":
		k.broker.Produce(k.t, fakekafka.HeaderRecord(k.t, args[0], "value", k.registered[args[1]].GUID))
	default:
		return errors.New(`expected "produce TOPIC SUBJECT [header]"`)
	}
	return nil
}

func (k *kafkaStage) answer(_ context.Context, args []string) error {
	word := strings.Join(args, " ")
	if word == "ok" {
		k.registry.SetFront(nil)
		return nil
	}
	status, err := strconv.Atoi(word)
	if err == nil {
		k.registry.SetFront(fakekafka.Answering("", status, ""))
	}
	return err
}
