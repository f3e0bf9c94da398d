package kafka

import (
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/sources"
)

const (
	topicOption   = "TOPIC"
	patternOption = "TOPIC PATTERN"
)

var topicName = regexp.MustCompile(`^[a-zA-Z0-9._-]{1,249}$`)

func topicOptions() []sources.Option {
	return []sources.Option{
		{Name: topicOption, Description: "The topic to watch."},
		{Name: patternOption, Description: "A regular expression for the topics to watch. Without ^ or $ it must match the whole name."},
	}
}

// A selector picks a source's topics: one by name, or all that match a pattern.
type selector struct {
	name    string
	pattern *regexp.Regexp
	// mustRead makes a listing fail if the broker says that the user may not read a topic.
	mustRead bool
}

func newSelector(options sources.Values) (selector, error) {
	name, pattern := options.Get(topicOption), options.Get(patternOption)
	switch {
	case (name == "") == (pattern == ""):
		return selector{}, sqlerr.New(sqlerr.InvalidObjectDefinition, "a Kafka source needs either TOPIC or TOPIC PATTERN").
			WithHint("Give one after the connection, as in (TOPIC 'clicks').")
	case name != "" && !topicName.MatchString(name):
		return selector{}, sqlerr.New(sqlerr.InvalidParameterValue, "%q cannot be a topic's name", name).
			WithHint("For a regular expression, use TOPIC PATTERN.")
	case name != "":
		return selector{name: name}, nil
	}
	compiled, err := regexp.Compile(pattern)
	// Java's clients match the whole name, and librdkafka's patterns start with ^ and match a part. Both carry over.
	if err == nil && !strings.HasPrefix(pattern, "^") && !strings.HasSuffix(pattern, "$") {
		compiled, err = regexp.Compile("^(?:" + pattern + ")$")
	}
	if err != nil {
		return selector{}, sqlerr.New(sqlerr.InvalidRegularExpression, "TOPIC PATTERN: %v", err)
	}
	return selector{pattern: compiled}, nil
}

// isSole reports whether the source is one topic, and so has no subsources.
func (s selector) isSole() bool { return s.pattern == nil }

func (s selector) matches(name string) bool {
	return name == s.name || s.pattern != nil && s.pattern.MatchString(name)
}

// topics maps the names of topics to what a broker says of them.
type topics map[string]kmsg.MetadataResponseTopic

func (t topics) names() []string { return slices.Sorted(maps.Keys(t)) }

// list returns the selected topics that exist. A broker leaves out of its list what the user may not describe, so any
// of expected that is not there is asked for by name, which tells a lost permission from a deleted topic.
func (s selector) list(ctx context.Context, client *kgo.Client, expected []string) (topics, error) {
	found := topics{}
	if s.isSole() {
		return found, s.ask(ctx, client, []string{s.name}, found)
	}
	if err := s.ask(ctx, client, nil, found); err != nil {
		return nil, err
	}
	missing := slices.DeleteFunc(slices.Clone(expected), func(name string) bool {
		_, listed := found[name]
		return listed || !s.matches(name)
	})
	if len(missing) == 0 {
		return found, nil
	}
	return found, s.ask(ctx, client, missing, found)
}

// ask adds to found those of names, or with none of all topics, that are selected. It never creates a topic.
func (s selector) ask(ctx context.Context, client *kgo.Client, names []string, found topics) error {
	request := kmsg.NewPtrMetadataRequest()
	request.AllowAutoTopicCreation, request.IncludeTopicAuthorizedOperations = false, s.mustRead
	for _, name := range names {
		request.Topics = append(request.Topics, kmsg.MetadataRequestTopic{Topic: &name})
	}
	response, err := request.RequestWith(ctx, client)
	if err != nil {
		return err
	}
	for _, topic := range response.Topics {
		if topic.Topic == nil || !s.matches(*topic.Topic) || topic.IsInternal && !s.isSole() {
			continue
		}
		switch err := kerr.ErrorForCode(topic.ErrorCode); {
		case errors.Is(err, kerr.TopicAuthorizationFailed), s.mustRead && forbidsReading(topic.AuthorizedOperations):
			return topicDenied(*topic.Topic)
		case err == nil, errors.Is(err, kerr.LeaderNotAvailable):
			found[*topic.Topic] = topic
		case !errors.Is(err, kerr.UnknownTopicOrPartition):
			return err
		}
	}
	return nil
}

// forbidsReading is false for a broker that does not tell, which leaves out DESCRIBE too.
func forbidsReading(allowed int32) bool {
	return allowed&(1<<kmsg.ACLOperationDescribe) != 0 && allowed&(1<<kmsg.ACLOperationRead) == 0
}

func topicDenied(name string) error {
	return sqlerr.New(sqlerr.InsufficientPrivilege, "permission denied for Kafka topic %q", name).
		WithHint("The connection's user needs DESCRIBE on the topic, and READ for FOLLOW.")
}
