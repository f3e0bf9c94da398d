package kafka

import (
	"context"
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/errgroup"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/upstream/fault"
	"github.com/plumbline-db/plumbline/internal/upstream/kafkadial"
	"github.com/plumbline-db/plumbline/internal/upstream/registry"
	"github.com/plumbline-db/plumbline/sources"
	"github.com/plumbline-db/plumbline/sources/kafka/internal/fields"
)

// concurrentLookUps bounds the requests that one check has in flight.
const concurrentLookUps = 4

type checker struct {
	connection sources.Connection
	selector   selector
	brokers    *kgo.Client
	parts      []*part
	releases   []func()

	described map[string]sources.Subject // what the last check parsed
	seen      seenIDs
}

// A part is the keys or the values of a source's records.
type part struct {
	naming
	format   *sources.Format
	registry *registry.Client
}

func (c *checker) open(source sources.Source, all *clients) (err error) {
	if c.selector, err = newSelector(source.Options); err != nil {
		return err
	}
	var release func()
	for _, p := range []*part{{naming: naming{part: keyPart}, format: source.Key}, {naming: naming{part: valuePart}, format: source.Value}} {
		if p.format == nil {
			continue
		}
		if p.naming, err = newNaming(p.part, p.format); err != nil {
			return err
		}
		if p.registry, release, err = all.registries.Acquire(p.format.Registry); err != nil {
			return err
		}
		c.parts, c.releases = append(c.parts, p), append(c.releases, release)
	}
	if c.brokers, release, err = all.brokers.Acquire(source.Connection); err != nil {
		return err
	}
	c.releases = append(c.releases, release)
	return nil
}

func (c *checker) Close() error {
	for _, release := range c.releases {
		release()
	}
	return nil
}

// Selects tells the server which topics an edit of the options leaves in the baseline.
func (c *checker) Selects(topic sources.TableName) bool { return c.selector.matches(topic.Name) }

func (c *checker) Check(ctx context.Context, request sources.Request) (sources.Schema, error) {
	knownTopics, knownSubjects := namesIn(request.Baseline)
	found, err := c.selector.list(ctx, c.brokers, knownTopics)
	if err != nil {
		return sources.Schema{}, kafkadial.Explain(c.connection, err)
	}
	lookUps, err := c.plan(ctx, request, found.names(), knownSubjects)
	if err != nil {
		return sources.Schema{}, err
	}
	keepApart(request.Baseline, lookUps)
	if err := c.run(ctx, request, lookUps); err != nil {
		return sources.Schema{}, err
	}
	if request.Baseline == nil && c.selector.isSole() {
		if err := c.requireAll(found, lookUps); err != nil {
			return sources.Schema{}, err
		}
	}
	c.seen.learn(lookUps)
	return c.assemble(found.names(), lookUps), nil
}

func namesIn(baseline *sources.Schema) (topics, subjects []string) {
	if baseline == nil {
		return nil, nil
	}
	for _, table := range baseline.Tables {
		topics = append(topics, table.Name)
		for _, subject := range table.Subjects {
			subjects = append(subjects, subject.Name)
		}
	}
	return topics, subjects
}

func keepApart(baseline *sources.Schema, lookUps []*lookUp) {
	if baseline == nil {
		return
	}
	apart := map[[2]string][]string{}
	for _, table := range baseline.Tables {
		for _, subject := range table.Subjects {
			apart[[2]string{table.Name, subject.Name}] = fields.ListedApart(subject)
		}
	}
	for _, l := range lookUps {
		l.apart = apart[[2]string{l.topic, l.name}]
	}
}

// plan lists the subjects to fetch. Those of the baseline are asked for by name even where a listing leaves them out,
// as it does what the user may no longer read.
func (c *checker) plan(ctx context.Context, request sources.Request, topics, known []string) ([]*lookUp, error) {
	var lookUps []*lookUp
	for _, p := range c.parts {
		var candidates []string
		if p.discovers() {
			listed, err := p.registry.Subjects(ctx, request, p.prefix(c.selector.name))
			if err != nil {
				return nil, err
			}
			candidates = slices.Concat(listed, known)
		}
		for _, topic := range topics {
			for _, subject := range slices.Compact(slices.Sorted(slices.Values(p.subjects(topic, candidates)))) {
				lookUps = append(lookUps, &lookUp{part: p, topic: topic, name: subject})
			}
		}
	}
	return lookUps, nil
}

func (c *checker) run(ctx context.Context, request sources.Request, lookUps []*lookUp) error {
	r := &round{waiter: request, previous: c.described, described: map[string]sources.Subject{}, replies: map[question]*reply{}}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentLookUps)
	for _, l := range lookUps {
		group.Go(func() error { return fault.Contain("the checker", func() error { return r.resolve(ctx, l) }) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	c.described = r.described
	return nil
}

// requireAll fails unless what the statement names exists, in the format that it gives.
func (c *checker) requireAll(found topics, lookUps []*lookUp) error {
	if len(found) == 0 {
		return sqlerr.New(sqlerr.UndefinedObject, "Kafka topic %q does not exist", c.selector.name).
			WithHint("Create it first, or add WITH (VALIDATE = false) to wait for it.")
	}
	for _, p := range c.parts {
		if p.discovers() && !slices.ContainsFunc(lookUps, func(l *lookUp) bool { return l.part == p }) {
			return sqlerr.New(sqlerr.UndefinedObject, "no subject in the schema registry is named %q and a record's name", p.prefix(c.selector.name))
		}
	}
	for _, l := range lookUps {
		switch format := l.part.format; {
		case format.Implied:
		case !l.found:
			return sqlerr.New(sqlerr.UndefinedObject, "subject %q does not exist in the schema registry", l.name).
				WithHint("Register a schema first, give another SUBJECT or SUBJECT STRATEGY, or add WITH (VALIDATE = false) to wait for it.")
		case l.latest.Format != format.Name:
			return sqlerr.New(sqlerr.InvalidObjectDefinition, "subject %q holds a schema in %s, not %s", l.name, l.latest.Format, format.Name).
				WithHint("Write FORMAT %s.", l.latest.Format)
		}
	}
	return nil
}

func (c *checker) assemble(topics []string, lookUps []*lookUp) sources.Schema {
	subjects := map[string][]sources.Subject{}
	for _, l := range lookUps {
		if l.found {
			subjects[l.topic] = append(subjects[l.topic], l.subject)
		}
	}
	tables := make([]sources.Table, len(topics))
	for i, topic := range topics {
		tables[i] = sources.Table{TableName: sources.TableName{Name: topic}, Sole: c.selector.isSole(), Subjects: subjects[topic]}
	}
	return sources.Schema{Tables: tables}
}
