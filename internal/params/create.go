package params

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// createTimeout is how long a CREATE waits for a flag service before it leaves the overrides to the next sync.
const createTimeout = 2 * time.Second

// errUnasked rolls back a transaction that made an object about which the service has yet to be asked.
var errUnasked = errors.New("the flag service must be asked first")

// Update implements clusters.Parameters. A file's rules are stored, so beforeCommit alone gives a new object its
// overrides. A service must be asked with the object's id, and never from inside a transaction: so the statement is
// rehearsed to learn the ids, and run again with the answers.
func (s *Service) Update(change func(*command.Context, *catalog.Txn) error) *command.Statement {
	remote, isRemote := s.source.(*remote)
	if !isRemote {
		return command.Update(change)
	}
	return &command.Statement{Run: func(c *command.Context) error {
		if c.Offline {
			return command.Update(change).Run(c)
		}
		return (&creation{remote: remote, change: change, answers: map[string]*answer{}}).run(c)
	}}
}

type creation struct {
	remote  *remote
	change  func(*command.Context, *catalog.Txn) error
	answers map[string]*answer
	// failure is why the service is asked no more.
	failure error
	notices []*sqlerr.Error
}

func (cr *creation) run(c *command.Context) error {
	limited, cancel := context.WithTimeout(c, createTimeout)
	defer cancel()
	rehearsal := *c
	rehearsal.Notice = func(notice *sqlerr.Error) { cr.notices = append(cr.notices, notice) }
	for { // more than two rounds only while other statements take the ids
		var unasked []*answer
		err := c.Catalog.Update(func(tx *catalog.Txn) error {
			cr.notices = nil
			if err := cr.change(&rehearsal, tx); err != nil {
				return err
			}
			if unasked = cr.storeAnswers(tx); len(unasked) > 0 && cr.failure == nil {
				return errUnasked
			}
			return nil
		})
		if !errors.Is(err, errUnasked) {
			cr.report(c, err)
			return err
		}
		if cr.failure = cr.remote.ask(limited, unasked); c.Err() != nil {
			return context.Cause(c)
		}
	}
}

// storeAnswers puts the rulings that are known for the transaction's new objects, and returns those that are not.
func (cr *creation) storeAnswers(tx *catalog.Txn) (unasked []*answer) {
	for _, id := range changedObjects(tx) {
		context, exists := contextOf(tx, id)
		if !exists {
			continue
		}
		a := cr.answers[id]
		if a == nil || !a.fresh || !maps.Equal(a.context.Attributes, context.Attributes) {
			cr.answers[id] = &answer{context: context}
			unasked = append(unasked, cr.answers[id])
		} else if ruling := a.ruling(tx, rulings.Get(tx, environmentKey)); len(ruling.Values) > 0 {
			rulings.Put(tx, ruling)
		}
	}
	return unasked
}

func (cr *creation) report(c *command.Context, err error) {
	for _, notice := range cr.notices {
		c.Notice(notice)
	}
	if err == nil && cr.failure != nil {
		c.Notice(sqlerr.New(sqlerr.Warning, "the environment's parameters apply until the flag service answers").
			WithDetail("%v", cr.failure))
	}
}
