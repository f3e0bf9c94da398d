package clusters

import (
	"fmt"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/sql/lex"
)

const replicaNoun = "cluster replica"

func (s statements) replicaSyntax() []command.Syntax {
	return []command.Syntax{{
		Prefix: "CREATE CLUSTER REPLICA", Parse: s.parseCreateReplica,
		Usage: "CREATE [OR REPLACE] CLUSTER REPLICA [IF NOT EXISTS] cluster.name [(SIZE 'size', SIZE FAMILY 'family')]",
		Doc:   "Adds a replica that does not follow its cluster's size or replication factor.",
	}, {
		Prefix: "ALTER CLUSTER REPLICA", Parse: s.parseRenameReplica,
		Usage: "ALTER CLUSTER REPLICA [IF EXISTS] cluster.name RENAME TO new_name",
		Doc:   "Renames a replica, which keeps its id.",
	}, {
		Prefix: "DROP CLUSTER REPLICA", Parse: parseDropReplica,
		Usage: "DROP CLUSTER REPLICA [IF EXISTS] cluster.name [, ...] [CASCADE | RESTRICT]",
		Doc:   "Drops a replica. Dropping a managed one lowers its cluster's replication factor.",
	}, {
		Prefix: "SHOW CREATE CLUSTER REPLICA", Parse: parseShowCreateReplica,
		Usage: "SHOW CREATE CLUSTER REPLICA cluster.name",
		Doc:   "Shows the statement that would create the replica.",
	}, objects.ShowList("CLUSTER REPLICAS", `SELECT c.name || '.' || r.name AS name, r.size, r.size_family, r.managed
		FROM mz_catalog.mz_cluster_replicas r JOIN mz_catalog.mz_clusters c ON c.id = r.cluster_id`)}
}

type replicaName struct{ cluster, name string }

func parseReplicaName(p *command.Parser) replicaName {
	cluster := p.Name()
	if !p.Accept(".") {
		p.Expected("a name of the form cluster.replica")
	}
	return replicaName{cluster, p.Name()}
}

func (n replicaName) String() string { return n.cluster + "." + n.name }

func (n replicaName) find(r catalog.Reader) *Replica {
	if cluster := Kind.Find(r, n.cluster); cluster != nil {
		return FindReplica(r, cluster.ID, n.name)
	}
	return nil
}

func (s statements) parseCreateReplica(p *command.Parser) *command.Statement {
	mode, name := p.CreateMode(), parseReplicaName(p)
	var options command.Options
	if p.At("(") {
		options = p.Options(replicaOptions)
	}
	values := options.Values(replicaOptions)
	return s.Update(func(c *command.Context, tx *catalog.Txn) error {
		cluster, err := Kind.Named(tx, name.cluster)
		if err != nil {
			return err
		}
		replica := &Replica{Name: name.name, ClusterID: cluster.ID, Size: values.Get(sizeOption), SizeFamily: values.Get(familyOption)}
		if old := name.find(tx); old != nil {
			same := old.Size == replica.Size && old.SizeFamily == replica.SizeFamily
			if replace, err := objects.Exists(c, mode, replicaNoun, name.String(), same); !replace || same {
				return err
			}
			dropReplica(tx, old)
		}
		replica.ID = objects.NextID(tx)
		Replicas.Put(tx, replica)
		return checkSize(values)
	})
}

func (s statements) parseRenameReplica(p *command.Parser) *command.Statement {
	ifExists, name := p.Accept("IF EXISTS"), parseReplicaName(p)
	p.Expect("RENAME TO")
	newName := replicaName{name.cluster, p.Name()}
	return command.Update(func(c *command.Context, tx *catalog.Txn) error {
		old := name.find(tx)
		if old == nil {
			return objects.Absent(c, ifExists, replicaNoun, name.String())
		}
		if newName.find(tx) != nil {
			return objects.Taken(replicaNoun, newName.String())
		}
		renamed := *old
		renamed.Name = newName.name
		Replicas.Put(tx, &renamed)
		return nil
	})
}

func parseDropReplica(p *command.Parser) *command.Statement {
	ifExists := p.Accept("IF EXISTS")
	var names []replicaName
	p.Commas(func() { names = append(names, parseReplicaName(p)) })
	objects.Cascade(p) // nothing depends on a replica
	return command.Update(func(c *command.Context, tx *catalog.Txn) error {
		for _, name := range names {
			if replica := name.find(tx); replica != nil {
				dropReplica(tx, replica)
			} else if err := objects.Absent(c, ifExists, replicaNoun, name.String()); err != nil {
				return err
			}
		}
		return nil
	})
}

func parseShowCreateReplica(p *command.Parser) *command.Statement {
	name := parseReplicaName(p)
	return objects.ShowCreate(name.String(), func(s *catalog.Snapshot) (string, error) {
		r := name.find(s)
		if r == nil {
			return "", objects.Missing(replicaNoun, name.String())
		}
		return fmt.Sprintf("CREATE CLUSTER REPLICA %s.%s (%s)",
			lex.QuoteName(name.cluster), lex.QuoteName(name.name), sizeOptions(r.Size, r.SizeFamily).SQL(replicaOptions, nil)), nil
	})
}
