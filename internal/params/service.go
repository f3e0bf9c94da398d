package params

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/clusters"
	"github.com/plumbline-db/plumbline/internal/module"
	"github.com/plumbline-db/plumbline/internal/upstream/fault"
)

// Config says where rules come from.
type Config struct {
	// Source is a rules file, the URL of an OFREP service, or "".
	Source string
	// Token is the service's bearer token.
	Token string
	// Interval is the time between syncs; by default a second for a file, and five for a service.
	Interval time.Duration
	// Reserved tells the names that a parameter may not have. It may be nil.
	Reserved func(name string) bool
}

// A Service keeps the catalog in step with one source of rules. It is safe for concurrent use.
type Service struct {
	config Config
	source source // nil without one
}

// A source reads the complete desired rulings. One goroutine calls read.
type source interface {
	// read fails when it has no information, which changes nothing.
	read(ctx context.Context, s *catalog.Snapshot) (reading, error)
	// String names the source, and holds no secret.
	String() string
}

// A reading is all that a source says.
type reading struct {
	rulings map[string]*ruling
	// warnings name what the source could not answer, where the last answer stays.
	warnings []string
}

// NewService checks the configuration, without reading the source.
func NewService(config Config) (*Service, error) {
	s := &Service{config: config}
	switch {
	case strings.Contains(config.Source, "://"):
		remote, err := newRemote(config.Source, config.Token)
		if err != nil {
			return nil, err
		}
		s.source, s.config.Interval = remote, cmp.Or(config.Interval, 5*time.Second)
	case config.Source != "":
		s.source, s.config.Interval = &fileSource{path: config.Source}, cmp.Or(config.Interval, time.Second)
	}
	return s, nil
}

// Module returns the statements, relations and loop of parameters.
func (s *Service) Module() module.Module {
	return module.Module{
		Collections:  slices.Concat(Watched, []catalog.Declared{clusterScope.stored, replicaScope.stored, history, statuses}),
		Syntax:       s.syntax(),
		Relations:    relations(),
		BeforeCommit: beforeCommit,
		Events:       func(tx *catalog.Txn) []module.Event { return append(events(tx), syncEvents(tx)...) },
		Start:        s.start,
		Run:          s.run,
	}
}

// start reads a file before anything is created from it. An invalid one stops only a server that has no good rules.
func (s *Service) start(ctx context.Context, c *catalog.Catalog) error {
	hasRules := rulings.Get(c.Snapshot(), environmentKey) != nil
	if _, isFile := s.source.(*fileSource); isFile {
		if err := s.sync(ctx, c); isInvalid(err) && !hasRules {
			return err
		}
		return nil
	}
	status := &syncStatus{}
	if s.source != nil {
		status.source = s.source.String()
	} else if hasRules {
		status.warnings = []string{"there is no --parameters, so the last good rules stay in force; to remove them, start once with a file that holds {}"}
	}
	return c.Update(func(tx *catalog.Txn) error {
		statuses.Put(tx, status)
		return nil
	})
}

func (s *Service) run(ctx context.Context, c *catalog.Catalog) {
	if s.source == nil {
		return
	}
	var fleetChanged <-chan struct{} // a file's rules are evaluated here, so they need no new reading
	if remote, isRemote := s.source.(*remote); isRemote {
		fleetChanged = c.Watch(ctx, clusters.Kind, clusters.Replicas)
		defer remote.client.Close()
	}
	for {
		_ = s.sync(ctx, c) // the status shows the error
		select {
		case <-ctx.Done():
			return
		case <-fleetChanged:
		case <-time.After(s.config.Interval):
		}
	}
}

// sync makes the stored rulings those of the source, in one transaction, which reconciles the overrides too.
func (s *Service) sync(ctx context.Context, c *catalog.Catalog) error {
	seen := c.Snapshot()
	var read reading
	err := fault.Contain("the sync", func() (err error) {
		read, err = s.source.read(ctx, seen)
		return err
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	status := *statusOf(seen)
	status.source, status.attempted = s.source.String(), time.Now()
	if err == nil {
		err = c.Update(func(tx *catalog.Txn) error {
			storeRulings(tx, seen, read.rulings)
			statuses.Put(tx, &syncStatus{status.source, status.attempted, status.attempted, "", read.warnings})
			return nil
		})
	}
	if err != nil {
		status.err = strings.ToValidUTF8(err.Error(), "?")
		_ = c.Update(func(tx *catalog.Txn) error { // nothing durable changes
			statuses.Put(tx, &status)
			return nil
		})
	}
	return err
}

// storeRulings writes the difference. It leaves alone an object that was created after seen, and so was not asked about.
func storeRulings(tx *catalog.Txn, seen *catalog.Snapshot, want map[string]*ruling) {
	for _, have := range rulings.All(seen) {
		if want[have.Key] == nil {
			rulings.Delete(tx, have.Key)
		}
	}
	for key, ruling := range want {
		if _, exists := contextOf(tx, key); (exists || key == environmentKey) && !ruling.equal(rulings.Get(tx, key)) {
			rulings.Put(tx, ruling)
		}
	}
}

func (r *ruling) equal(other *ruling) bool {
	return other != nil && maps.Equal(r.Values, other.Values) && reflect.DeepEqual(r.Rules, other.Rules)
}

// syncStatus is the one row of mz_system_parameter_sync.
type syncStatus struct {
	source               string
	attempted, succeeded time.Time
	err                  string
	warnings             []string
}

var statuses = catalog.Volatile("parameter_sync", func(*syncStatus) string { return "" })

func statusOf(r catalog.Reader) *syncStatus { return cmp.Or(statuses.Get(r, ""), &syncStatus{}) }

func syncEvents(tx *catalog.Txn) []module.Event {
	if !tx.Touched(statuses) || statusOf(tx).err == statusOf(tx.Before()).err {
		return nil
	}
	status := statusOf(tx)
	fields := map[string]string{"source": status.source, "new": "ok"}
	if status.err != "" {
		fields["new"], fields["error"] = "failed", status.err
	}
	return []module.Event{{Kind: "parameter_sync", Fields: fields}}
}
