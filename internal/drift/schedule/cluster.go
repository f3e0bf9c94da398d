package schedule

import (
	"cmp"
	"hash/crc32"
	"time"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/drift/ledger"
)

// Clusters says where, and how often, sources are checked.
type Clusters interface {
	// Named returns the id of a cluster, or an error for the user.
	Named(r catalog.Reader, name string) (id string, err error)
	NameOf(r catalog.Reader, id string) string
	// Cluster is also asked at the end of a transaction, when only the ids of its replicas need be current.
	Cluster(r catalog.Reader, id string) Cluster
	// Watched lists the collections that Cluster reads.
	Watched() []catalog.Declared
}

// A Cluster is the values in force for one group of sources. All are positive.
type Cluster struct {
	Interval, Timeout time.Duration
	// Replicas are in a stable order. With none, the cluster's sources are paused.
	Replicas []Replica
}

// A Replica runs up to Concurrency checks at once.
type Replica struct {
	ID          string
	Concurrency int
}

// A Pace is the values in force for one source.
type Pace struct {
	Interval, Timeout time.Duration
	// Replica is zero for a source that is paused.
	Replica Replica
}

// Paces returns a function that works out a source's Pace, asking once about each cluster.
func Paces(clusters Clusters, r catalog.Reader) func(*ledger.Source) Pace {
	known := map[string]Cluster{}
	return func(source *ledger.Source) Pace {
		cluster, asked := known[source.ClusterID]
		if !asked {
			cluster = clusters.Cluster(r, source.ClusterID)
			known[source.ClusterID] = cluster
		}
		pace := Pace{Interval: cmp.Or(source.Settings.CheckInterval, cluster.Interval), Timeout: cluster.Timeout}
		if n := len(cluster.Replicas); n > 0 {
			pace.Replica = cluster.Replicas[uint64(crc32.ChecksumIEEE([]byte(source.ID)))%uint64(n)]
		}
		return pace
	}
}
