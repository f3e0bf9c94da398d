package params

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/clusters"
	"github.com/plumbline-db/plumbline/internal/params/ofrep"
	"github.com/plumbline-db/plumbline/internal/params/rules"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// Handler serves the values in force over OFREP, at ofrep.BulkPath and under it.
func Handler(c *catalog.Catalog) http.Handler {
	return ofrep.Handler(func(asked ofrep.Context) ([]ofrep.Flag, error) {
		s := c.Snapshot()
		context, err := target(s, asked)
		if err != nil {
			return nil, err
		}
		ids := map[rules.Kind]string{rules.Cluster: context.Attributes[rules.ClusterID], rules.Replica: context.Attributes[rules.ReplicaID]}
		var flags []ofrep.Flag
		for _, p := range all(s) {
			flags = append(flags, flagOf(p, p.on(s, ids[p.Scope])))
		}
		return flags, nil
	})
}

// target finds the object that a context names, by its attributes or else by its targeting key. One that does not exist
// is an error: the environment's values could be wrong for it.
func target(r catalog.Reader, asked ofrep.Context) (rules.Context, error) {
	cluster, replica := asked.Text(rules.ClusterName), asked.Text(rules.ReplicaName)
	id := asked.Text(rules.ReplicaID)
	if id == "" && asked.Text(rules.ClusterID) != "" {
		if id = asked.Text(rules.ClusterID); replica != "" {
			cluster, id = clusters.Kind.NameOf(r, id), ""
		}
	}
	switch key := asked.Text(ofrep.TargetingKey); {
	case id != "":
		if context, exists := contextOf(r, id); exists {
			return context, nil
		}
		return rules.Context{}, fmt.Errorf("no cluster or replica has the id %q", id)
	case cluster != "" || replica != "":
		return byName(r, cluster, replica)
	case key == environmentKey:
		return environmentContext, nil
	default:
		return byKey(r, key)
	}
}

func byKey(r catalog.Reader, key string) (rules.Context, error) {
	var found []rules.Context
	if context, exists := contextOf(r, key); exists {
		found = append(found, context)
	}
	if context, err := byName(r, key, ""); err == nil {
		found = append(found, context)
	}
	if cluster, replica, _ := strings.Cut(key, "."); replica != "" {
		if context, err := byName(r, cluster, replica); err == nil {
			found = append(found, context)
		}
	}
	if len(found) != 1 {
		return rules.Context{}, fmt.Errorf(`the targeting key %q fits %d objects; give "environment", a cluster, cluster.replica `+
			"or an id, or the attributes cluster_name and replica_name", key, len(found))
	}
	return found[0], nil
}

func byName(r catalog.Reader, clusterName, replicaName string) (rules.Context, error) {
	cluster, err := clusters.Kind.Named(r, clusterName)
	if err != nil {
		return rules.Context{}, err
	}
	if replicaName == "" {
		return clusterContext(cluster), nil
	}
	if replica := clusters.FindReplica(r, cluster.ID, replicaName); replica != nil {
		return replicaContext(cluster, replica), nil
	}
	return rules.Context{}, fmt.Errorf("cluster %q has no replica %q", clusterName, replicaName)
}

func flagOf(p *Parameter, s setting) ofrep.Flag {
	flag := ofrep.Flag{
		Key: p.Name, Value: json.RawMessage(s.value), Reason: "STATIC", Variant: string(s.origin),
		Metadata: map[string]json.RawMessage{"origin": ofrep.Quote(string(s.origin))},
	}
	if t := typesByName[p.Type]; t == types.Text || t == types.Interval {
		flag.Value = ofrep.Quote(s.value)
	}
	if s.origin == fromFeatures || s.origin == fromRule {
		flag.Reason = "TARGETING_MATCH"
	}
	if s.rule != "" {
		flag.Metadata["rule"] = ofrep.Quote(s.rule)
	}
	return flag
}
