package params

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/params/ofrep"
	"github.com/plumbline-db/plumbline/internal/params/rules"
	"github.com/plumbline-db/plumbline/internal/upstream/fault"
)

// parallelRequests bounds the load on a flag service, which is asked once for each context.
const parallelRequests = 8

// remote reads rulings from an OFREP service.
type remote struct {
	client *ofrep.Client
	// answers holds each context's last evaluation, for its ETag.
	answers map[string]*answer
}

type answer struct {
	context rules.Context
	*ofrep.Evaluation
	// fresh marks an answer of the round in progress. A round that a rate limit cuts short goes on where it stopped,
	// or a large fleet would never finish one.
	fresh bool
}

func newRemote(address, token string) (*remote, error) {
	client, err := ofrep.NewClient(address, token)
	if err != nil {
		return nil, fmt.Errorf("--parameters: %w", err)
	}
	return &remote{client: client}, nil
}

func (r *remote) String() string { return r.client.String() }

func (r *remote) read(ctx context.Context, s *catalog.Snapshot) (reading, error) {
	contexts := append([]rules.Context{environmentContext}, allContexts(s)...)
	answers, known := make([]*answer, len(contexts)), r.answers
	r.answers = make(map[string]*answer, len(contexts))
	for i, context := range contexts {
		if answers[i] = known[context.Key]; answers[i] == nil || !maps.Equal(answers[i].context.Attributes, context.Attributes) {
			answers[i] = &answer{context: context}
		}
		r.answers[context.Key] = answers[i]
	}
	err := r.ask(ctx, answers)
	if !errors.Is(err, ofrep.ErrRateLimited) {
		for _, a := range answers {
			a.fresh = false
		}
	}
	if err != nil {
		return reading{}, err
	}
	return readingOf(s, answers), nil
}

// ask brings the answers that are not fresh up to date, and stops at the first failure.
func (r *remote) ask(ctx context.Context, answers []*answer) error {
	// Requests in flight are left to finish: after a 429 their answers still count.
	group, failed := errgroup.WithContext(ctx)
	group.SetLimit(parallelRequests)
	for _, a := range answers {
		if a.fresh || failed.Err() != nil {
			continue
		}
		group.Go(func() error { return fault.Contain("the sync", func() error { return r.refresh(ctx, a) }) })
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

func (r *remote) refresh(ctx context.Context, a *answer) error {
	evaluation, err := r.client.Evaluate(ctx, wireContext(a.context), a.Evaluation)
	if err == nil {
		a.Evaluation, a.fresh = evaluation, true
	}
	return err
}

func wireContext(context rules.Context) ofrep.Context {
	wire := ofrep.Context{ofrep.TargetingKey: ofrep.Quote(context.Key), "kind": ofrep.Quote(string(context.Kind))}
	for name, value := range context.Attributes {
		if wire[name] = ofrep.Quote(value); name == rules.IsBuiltin {
			wire[name] = json.RawMessage(value)
		}
	}
	return wire
}

// readingOf takes the environment's answer first.
func readingOf(s *catalog.Snapshot, answers []*answer) reading {
	environment := answers[0].ruling(s, nil)
	read := reading{rulings: map[string]*ruling{environmentKey: environment}}
	warnings := map[string]bool{}
	for i, a := range answers {
		for name, why := range a.Failures {
			warnings[fmt.Sprintf(`%s: flag "%s" gave %s, so its last value stays`, serviceRule, name, why)] = true
		}
		if ruling := a.ruling(s, environment); i > 0 && len(ruling.Values) > 0 {
			read.rulings[ruling.Key] = ruling
		}
	}
	read.warnings = slices.Sorted(maps.Keys(warnings))
	return read
}

// ruling keeps the values that differ from the environment's, and the stored value of each flag that failed.
func (a *answer) ruling(r catalog.Reader, environment *ruling) *ruling {
	values := maps.Clone(a.Values)
	if stored := rulings.Get(r, a.context.Key); stored != nil {
		for name := range a.Failures {
			if text, found := stored.Values[name]; found {
				values[name] = text
			}
		}
	}
	if environment != nil {
		maps.DeleteFunc(values, func(name, text string) bool {
			inherited, found := environment.Values[name]
			return found && inherited == text
		})
	}
	return &ruling{Key: a.context.Key, Values: values}
}
