package kafka

import (
	"regexp"
	"strings"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/sources"
)

const (
	subjectOption  = "SUBJECT"
	strategyOption = "SUBJECT STRATEGY"
	recordsOption  = "RECORD NAMES"
	contextOption  = "CONTEXT"

	byTopic          = "TOPIC_NAME"
	byRecord         = "RECORD_NAME"
	byTopicAndRecord = "TOPIC_RECORD_NAME"

	keyPart   = "key"
	valuePart = "value"
)

func namingOptions() []sources.Option {
	return []sources.Option{
		{Name: subjectOption, Description: "The subject to watch, in place of a strategy."},
		{
			Name: strategyOption, Choices: []string{byTopic, byRecord, byTopicAndRecord},
			Description: "How producers name subjects. The default is TOPIC_NAME: topic-key and topic-value.",
		},
		{Name: recordsOption, Type: sources.TextList, Description: "The full names of the records, for the other two strategies."},
		{Name: contextOption, Description: "The registry's context that holds the subjects."},
	}
}

// A naming says under which subjects the keys, or the values, of a topic are registered.
type naming struct {
	part     string
	context  string // empty, or ":.name:"
	strategy string
	records  []string // an explicit subject is the one record of byRecord
}

func newNaming(part string, format *sources.Format) (naming, error) {
	options := format.Options
	n := naming{part: part, strategy: byTopic}
	if context := strings.TrimPrefix(options.Get(contextOption), "."); context != "" {
		n.context = ":." + context + ":"
	}
	if format.Implied { // the other options describe the value
		return n, nil
	}
	subject, strategy, records := options[subjectOption], options.Get(strategyOption), options[recordsOption]
	switch {
	case len(subject) > 0 && (strategy != "" || len(records) > 0):
		return n, sqlerr.New(sqlerr.InvalidObjectDefinition, "SUBJECT cannot be combined with SUBJECT STRATEGY or RECORD NAMES")
	case len(subject) > 0:
		n.strategy, n.records = byRecord, subject
	case strategy == "" || strategy == byTopic:
		if len(records) > 0 {
			return n, sqlerr.New(sqlerr.InvalidObjectDefinition, "RECORD NAMES needs SUBJECT STRATEGY %s or %s", byRecord, byTopicAndRecord)
		}
	case len(records) == 0 && (strategy == byRecord || part == keyPart):
		return n, sqlerr.New(sqlerr.InvalidObjectDefinition, "SUBJECT STRATEGY %s needs RECORD NAMES for the %s", strategy, part).
			WithHint("Nothing in the registry says which they are. Write RECORD NAMES ('com.example.Click').")
	default:
		n.strategy, n.records = strategy, records
	}
	return n, nil
}

// discovers reports whether subjects are found by listing the registry, and not known beforehand.
func (n naming) discovers() bool { return n.strategy == byTopicAndRecord && len(n.records) == 0 }

// prefix starts every subject of the topic under byTopicAndRecord, and of any topic if it is empty.
func (n naming) prefix(topic string) string {
	if topic == "" {
		return n.context
	}
	return n.context + topic + "-"
}

// recordName has no hyphen, which keeps the subjects of topic a-b from those of topic a.
var recordName = regexp.MustCompile(`^[\pL_][\pL\pN_.]*$`)

// subjects returns the topic's subjects. candidates matter only to a naming that discovers.
func (n naming) subjects(topic string, candidates []string) (subjects []string) {
	switch {
	case n.strategy == byTopic:
		return []string{n.prefix(topic) + n.part}
	case n.strategy == byRecord:
		topic = ""
	case n.discovers():
		for _, subject := range candidates {
			record, ofTopic := strings.CutPrefix(subject, n.prefix(topic))
			if ofTopic && record != keyPart && record != valuePart && recordName.MatchString(record) {
				subjects = append(subjects, subject)
			}
		}
	}
	for _, record := range n.records {
		subjects = append(subjects, n.prefix(topic)+record)
	}
	return subjects
}

var contextPrefix = regexp.MustCompile(`^:\.[^:]*:`)

// inContextOf qualifies the subject of a reference, which is in its user's context unless it names another.
func inContextOf(user, subject string) string {
	if contextPrefix.MatchString(subject) {
		return subject
	}
	return contextPrefix.FindString(user) + subject
}
