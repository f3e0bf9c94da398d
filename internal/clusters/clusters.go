// Package clusters keeps clusters, which group sources, and their replicas, which are the worker pools that check them.
package clusters

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/objects"
)

// DefaultID is the cluster named default, which the first migration creates.
const DefaultID = "s1"

// A Cluster has ReplicationFactor managed replicas of its size and family, and any others that were added to it.
type Cluster struct {
	objects.Header
	Size              string `json:"size"`
	SizeFamily        string `json:"size_family,omitempty"`
	ReplicationFactor int    `json:"replication_factor"`
}

// A Replica never changes its size: a resize makes a new one, with a new id.
type Replica struct {
	ID         string `json:"id"`
	Name       string `json:"name"`
	ClusterID  string `json:"cluster_id"`
	Size       string `json:"size"`
	SizeFamily string `json:"size_family,omitempty"`
	Managed    bool   `json:"managed,omitempty"`
}

// The durable collections.
var (
	Kind     = objects.NewKind[Cluster]("cluster", "clusters")
	Replicas = catalog.Durable("cluster_replicas", func(r *Replica) string { return r.ID },
		catalog.Index[Replica]{Name: "cluster", Values: func(r *Replica) []string { return []string{r.ClusterID} }},
		catalog.Index[Replica]{Name: "name", Values: func(r *Replica) []string { return []string{catalog.Key(r.ClusterID, r.Name)} }})
)

// Builtin reports whether an id is the system's.
func Builtin(id string) bool { return strings.HasPrefix(id, "s") }

// ReplicasOf returns a cluster's replicas, oldest first.
func ReplicasOf(r catalog.Reader, clusterID string) []*Replica {
	replicas := Replicas.By(r, "cluster", clusterID)
	slices.SortFunc(replicas, func(a, b *Replica) int { return cmp.Or(len(a.ID)-len(b.ID), strings.Compare(a.ID, b.ID)) })
	return replicas
}

// FindReplica returns a cluster's replica by its name, or nil.
func FindReplica(r catalog.Reader, clusterID, name string) *Replica {
	if found := Replicas.By(r, "name", catalog.Key(clusterID, name)); len(found) > 0 {
		return found[0]
	}
	return nil
}

// provision makes a cluster's managed replicas agree with it. It keeps the oldest that fit, and gives new ones the
// first free names of r1, r2 and so on.
func provision(tx *catalog.Txn, c *Cluster) {
	count := 0
	for _, r := range ReplicasOf(tx, c.ID) {
		switch {
		case !r.Managed:
		case r.Size == c.Size && r.SizeFamily == c.SizeFamily && count < c.ReplicationFactor:
			count++
		default:
			Replicas.Delete(tx, r.ID)
		}
	}
	for n := 1; count < c.ReplicationFactor; n++ {
		if name := "r" + strconv.Itoa(n); FindReplica(tx, c.ID, name) == nil {
			Replicas.Put(tx, &Replica{
				ID: objects.NextID(tx), Name: name, ClusterID: c.ID, Size: c.Size, SizeFamily: c.SizeFamily, Managed: true,
			})
			count++
		}
	}
}

// dropReplica lowers the replication factor for a managed replica, which would otherwise come back at the next ALTER.
func dropReplica(tx *catalog.Txn, r *Replica) {
	Replicas.Delete(tx, r.ID)
	if r.Managed {
		cluster := *Kind.Get(tx, r.ClusterID)
		cluster.ReplicationFactor--
		Kind.Put(tx, &cluster)
	}
}
