package kafka

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/plumbline-db/plumbline/internal/upstream/limit"
	"github.com/plumbline-db/plumbline/internal/upstream/registry"
	"github.com/plumbline-db/plumbline/sources"
	"github.com/plumbline-db/plumbline/sources/kafka/internal/fields"
)

const (
	// maxReferences, and the size of a reply, bound all that one schema uses, however indirectly.
	maxReferences = 200

	latest = 0
)

// A lookUp is one subject of one topic, and then what the registry holds for it.
type lookUp struct {
	part        *part
	topic, name string
	apart       []string // the messages that its baseline lists by themselves

	found   bool
	latest  registry.Schema
	subject sources.Subject
}

// A round is one check's dealings with its registries. It asks each question once, and parses only what is new.
type round struct {
	waiter   registry.Waiter
	previous map[string]sources.Subject

	mu        sync.Mutex
	replies   map[question]*reply
	described map[string]sources.Subject
}

type question struct {
	registry *registry.Client
	subject  string
	version  int
}

type reply struct {
	once   sync.Once
	schema registry.Schema
	err    error
}

func (r *round) ask(ctx context.Context, q question) (registry.Schema, error) {
	r.mu.Lock()
	answer := r.replies[q]
	if answer == nil {
		answer = &reply{}
		r.replies[q] = answer
	}
	r.mu.Unlock()
	answer.once.Do(func() { answer.schema, answer.err = q.registry.Version(ctx, r.waiter, q.subject, q.version) })
	return answer.schema, answer.err
}

func (r *round) resolve(ctx context.Context, l *lookUp) error {
	q := question{l.part.registry, l.name, latest}
	schema, err := r.ask(ctx, q)
	if errors.Is(err, registry.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	g := gathering{round: r, visited: map[registry.Reference]bool{}, size: len(schema.Text)}
	if err := g.gather(ctx, q, schema); err != nil {
		return err
	}
	whole := fields.Schema{Format: schema.Format, Text: schema.Text, References: g.documents, Apart: l.apart}
	if g.flaw == "" {
		l.subject = r.describe(whole)
	} else {
		l.subject = sources.Subject{Unreadable: g.flaw, Digest: whole.Digest()}
	}
	l.subject.Name, l.subject.Part, l.subject.Version, l.subject.SchemaID = l.name, l.part.part, schema.Version, schema.ID
	l.found, l.latest = true, schema
	return nil
}

func (r *round) describe(schema fields.Schema) sources.Subject {
	key := strings.Join(append([]string{schema.Digest()}, schema.Apart...), " ")
	subject, known := r.previous[key]
	if !known {
		subject = schema.Describe()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.described[key] = subject
	return subject
}

// A gathering collects what one schema refers to. It fetches them at every check: after a restore, the same subject
// and version can hold another text.
type gathering struct {
	*round
	visited   map[registry.Reference]bool
	documents []fields.Document
	size      int
	flaw      string // why the schema cannot be made whole
}

func (g *gathering) gather(ctx context.Context, user question, schema registry.Schema) error {
	for _, reference := range schema.References {
		reference.Subject = inContextOf(user.subject, reference.Subject)
		if g.visited[reference] {
			continue
		}
		if maxText := int(limit.RegistryReply.Load()); len(g.visited) == maxReferences || g.size > maxText {
			g.flaw = fmt.Sprintf("it refers to more than %d schemas, or %d MiB of them", maxReferences, maxText>>20)
			return nil
		}
		g.visited[reference] = true
		if err := g.add(ctx, question{user.registry, reference.Subject, reference.Version}, reference.Name); err != nil {
			return err
		}
	}
	return nil
}

func (g *gathering) add(ctx context.Context, q question, name string) error {
	schema, err := g.ask(ctx, q)
	if errors.Is(err, registry.ErrNotFound) {
		g.flaw = fmt.Sprintf("it refers to version %d of subject %q, which does not exist", q.version, q.subject)
		return nil
	}
	if err != nil {
		return err
	}
	g.size += len(schema.Text)
	err = g.gather(ctx, q, schema)
	g.documents = append(g.documents, fields.Document{Name: name, Text: schema.Text})
	return err
}
