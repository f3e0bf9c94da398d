package drift

import (
	"slices"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/clusters"
	"github.com/plumbline-db/plumbline/internal/drift/schedule"
	"github.com/plumbline-db/plumbline/internal/params"
)

// Clusters runs sources on the catalog's clusters, as the built-in parameters say.
type Clusters struct{}

// Named implements schedule.Clusters.
func (Clusters) Named(r catalog.Reader, name string) (string, error) {
	cluster, err := clusters.Kind.Named(r, name)
	if err != nil {
		return "", err
	}
	return cluster.ID, nil
}

// NameOf implements schedule.Clusters.
func (Clusters) NameOf(r catalog.Reader, id string) string { return clusters.Kind.NameOf(r, id) }

// Cluster implements schedule.Clusters.
func (Clusters) Cluster(r catalog.Reader, id string) schedule.Cluster {
	cluster := schedule.Cluster{Interval: params.CheckInterval(r, id), Timeout: params.CheckTimeout(r, id)}
	for _, replica := range clusters.ReplicasOf(r, id) {
		cluster.Replicas = append(cluster.Replicas, schedule.Replica{ID: replica.ID, Concurrency: params.CheckConcurrency(r, replica.ID)})
	}
	return cluster
}

var clusterCollections = slices.Concat(params.Watched, []catalog.Declared{clusters.Replicas})

// Watched implements schedule.Clusters.
func (Clusters) Watched() []catalog.Declared { return clusterCollections }
