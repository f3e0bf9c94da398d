package params

import (
	"fmt"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/params/rules"
)

// A systemValue is what ALTER SYSTEM SET gave a parameter.
type systemValue struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// features are a cluster's pins.
type features struct {
	ClusterID string            `json:"cluster_id"`
	Values    map[string]string `json:"values"`
}

// A ruling is the last good word of the source of rules on one context. Its values are as the source spelled them, so
// that they can apply to a parameter that is declared later. A file has one ruling, the environment's, which holds its
// rules. A flag service evaluates its rules itself, so it also has one for each object that it sets apart.
type ruling struct {
	Key    string            `json:"key"`
	Values map[string]string `json:"values,omitempty"`
	Rules  []rules.Rule      `json:"rules,omitempty"`
}

const environmentKey = "environment"

// An override is a value that a rule gives an object, and that differs from the environment's.
type override struct {
	ObjectID string `json:"object_id"`
	Name     string `json:"name"`
	ruled
}

// ruled is a value with the rule that gave it.
type ruled struct {
	Value string `json:"value"`
	Rule  string `json:"rule"`
}

func overrideKey(o *override) string { return catalog.Key(o.ObjectID, o.Name) }

// A change is one line of the history. It keeps names, so that it outlives what it speaks of.
type change struct {
	Number  int64     `json:"number"`
	At      time.Time `json:"at"`
	Cluster string    `json:"cluster,omitempty"`
	Replica string    `json:"replica,omitempty"`
	Name    string    `json:"name"`
	// Old is nil for a new object or parameter, and New for a dropped parameter.
	Old    *string `json:"old,omitempty"`
	New    *string `json:"new,omitempty"`
	Origin origin  `json:"origin,omitempty"`
	Rule   string  `json:"rule,omitempty"`
}

func changeKey(number int64) string { return fmt.Sprintf("%019d", number) }

var (
	declarations = catalog.Durable("parameters", func(p *Parameter) string { return p.Name })
	systemValues = catalog.Durable("server_configurations", func(v *systemValue) string { return v.Name })
	pins         = catalog.Durable("cluster_features", func(f *features) string { return f.ClusterID })
	rulings      = catalog.Durable("parameter_rules", func(r *ruling) string { return r.Key })
	history      = catalog.Durable("parameter_changes", func(c *change) string { return changeKey(c.Number) })
)
