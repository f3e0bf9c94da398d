package clusters

import (
	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/module"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Parameters is what clusters need of scoped parameters.
type Parameters interface {
	// Update returns a statement that commits change together with the overrides of the objects that it creates.
	// change may run more than once.
	Update(change func(*command.Context, *catalog.Txn) error) *command.Statement
	// Features returns a cluster's pinned values by parameter.
	Features(r catalog.Reader, clusterID string) map[string]string
	// CheckFeature fails unless a parameter of that name can be pinned.
	CheckFeature(r catalog.Reader, name string) error
	// ParseFeatures checks values for pinning, and returns them as Features would.
	ParseFeatures(r catalog.Reader, values map[string]string) (map[string]string, error)
	// SetFeatures replaces a cluster's pins with parsed values.
	SetFeatures(tx *catalog.Txn, clusterID string, values map[string]string)
}

// Module returns the statements and relations of clusters and replicas.
func Module(parameters Parameters) module.Module {
	s := statements{parameters}
	return module.Module{
		Collections: []catalog.Declared{Kind, Replicas},
		Classes: []objects.Class{Kind.Class(objects.Behavior[Cluster]{
			Plural: "CLUSTERS",
			List: `SELECT c.name, (SELECT string_agg(r.name || ' (' || r.size || ')', ', ' ORDER BY length(r.name), r.name)
				FROM mz_catalog.mz_cluster_replicas r WHERE r.cluster_id = c.id) AS replicas FROM mz_catalog.mz_clusters c`,
			CreateSQL: s.clusterSQL,
			Dropped:   s.dropped,
			Renamed:   func(_ *catalog.Txn, old, _ *Cluster) error { return refuseDefault(old, "renamed") },
		})},
		Syntax:    append(s.clusterSyntax(), s.replicaSyntax()...),
		Relations: []*plan.Table{clusterTable.Declare(), replicaTable.Declare()},
	}
}

func (s statements) dropped(tx *catalog.Txn, c *Cluster) error {
	for _, r := range ReplicasOf(tx, c.ID) {
		Replicas.Delete(tx, r.ID)
	}
	s.SetFeatures(tx, c.ID, nil)
	return refuseDefault(c, "dropped")
}

func refuseDefault(c *Cluster, verb string) error {
	if c.ID != DefaultID {
		return nil
	}
	return sqlerr.New(sqlerr.DependentObjectsStillExist, `cluster "%s" is built in, and cannot be %s`, c.Name, verb).
		WithHint("To pause its sources, set its REPLICATION FACTOR to 0.")
}

var clusterTable = relation.Table[*Cluster]{
	Name: "mz_catalog.mz_clusters",
	Doc:  "Clusters: named groups of sources, and the scope of cluster parameters.",
	Columns: []relation.Column[*Cluster]{
		relation.Text("id", "The cluster's id. That of default starts with s.", func(c *Cluster) string { return c.ID }),
		relation.Text("name", "The cluster's name.", func(c *Cluster) string { return c.Name }),
		relation.Text("size", "The size of its managed replicas: a label for rules to match.", func(c *Cluster) string { return c.Size }),
		relation.OptionalText("size_family", "Their size family, if one was given.", func(c *Cluster) string { return c.SizeFamily }),
		relation.Bigint("replication_factor", "How many managed replicas it has.", func(c *Cluster) int { return c.ReplicationFactor }),
	},
	Rows:    relation.All(Kind.Collection),
	Indexes: []relation.Index[*Cluster]{relation.ByKey("id", Kind.Collection)},
}

var replicaTable = relation.Table[*Replica]{
	Name: "mz_catalog.mz_cluster_replicas",
	Doc:  "Replicas: the worker pools of clusters, and the scope of replica parameters.",
	Columns: []relation.Column[*Replica]{
		relation.Text("id", "The replica's id. A resize makes a new one.", func(r *Replica) string { return r.ID }),
		relation.Text("name", "The replica's name, unique within its cluster.", func(r *Replica) string { return r.Name }),
		relation.Text("cluster_id", "Its cluster, in mz_clusters.", func(r *Replica) string { return r.ClusterID }),
		relation.Text("size", "Its size: a label for rules to match.", func(r *Replica) string { return r.Size }),
		relation.OptionalText("size_family", "Its size family, if one was given.", func(r *Replica) string { return r.SizeFamily }),
		relation.Bool("managed", "Whether it follows its cluster's size and replication factor.", func(r *Replica) bool { return r.Managed }),
	},
	Rows:    relation.All(Replicas),
	Indexes: []relation.Index[*Replica]{relation.ByKey("id", Replicas)},
}
