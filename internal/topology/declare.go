package topology

import (
	"errors"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/topology/ledger"
)

// An edit is one statement's change to a topology's declarations.
type edit struct {
	*command.Context
	*ledger.Declarations
	topology string
	// sys is the system as it was last observed. It is nil if it has not been since the server started, and unobserved
	// then says why.
	sys        *observed.System
	unobserved error
}

// declare commits a change to the declarations together with the report that follows from it. change reports whether
// it changed anything.
func (s *service) declare(c *command.Context, topology string, change func(*edit) (bool, error)) error {
	t, err := ledger.Topologies.Named(c.Catalog.Snapshot(), topology)
	if err != nil {
		return err
	}
	o := s.observer(c.Catalog, t.ID)
	e := &edit{Context: c, topology: topology}
	e.unobserved = sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "topology %q has not been observed yet", topology)
	if ledger.Editions.Get(c.Catalog.Snapshot(), t.ID) == nil && (!c.Offline || t.Path != "") {
		if err := o.refresh(c); c.Err() != nil {
			return c.Err()
		} else if err != nil {
			e.unobserved = couldNotObserve(topology, err)
		}
	}
	err = o.exclusively(c, func() error { return e.commit(o, change) })
	if errors.Is(err, errGone) {
		return sqlerr.New(sqlerr.UndefinedObject, "topology %q was dropped meanwhile", topology)
	}
	return err
}

func (e *edit) commit(o *observer, change func(*edit) (bool, error)) (err error) {
	snapshot := e.Catalog.Snapshot()
	t := ledger.Topologies.Get(snapshot, o.id)
	if t == nil {
		return errGone
	}
	if edition := ledger.Editions.Get(snapshot, t.ID); edition != nil {
		e.sys = edition.System
	}
	if e.Declarations, err = ledger.LoadDeclarations(snapshot, t.ID); err != nil {
		return err
	}
	if changed, err := change(e); err != nil || !changed {
		return err
	}
	var draft *ledger.Draft
	if e.sys != nil {
		draft = ledger.NewDraft(e.sys, e.Declarations, ledger.Offenders.Under(snapshot, t.ID), ledger.Now())
	}
	return o.update(t, func(tx *catalog.Txn, current *ledger.Topology) {
		e.Save(tx, t.ID)
		if draft != nil {
			draft.Publish(tx, current)
		}
	})
}

func (e *edit) warn(format string, args ...any) {
	e.Notice(sqlerr.New(sqlerr.Warning, format, args...))
}
