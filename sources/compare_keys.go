package sources

import (
	"slices"
	"strings"

	"github.com/plumbline-db/plumbline/internal/changekind"
)

// renames maps old column names to new ones, so that a key does not seem to change when its column is renamed.
type renames map[string]string

func (r renames) apply(columns []string) []string {
	renamed := slices.Clone(columns)
	for i, column := range columns {
		if name, found := r[column]; found {
			renamed[i] = name
		}
	}
	return renamed
}

// keys compares what the keys guarantee, whatever they are called. A key that gave way to a stronger one is one change.
func (c *comparison) keys(old, now []Key, renamed renames) {
	carried := make([]Key, len(old))
	for i, key := range old {
		carried[i] = Key{Primary: key.Primary, Columns: renamed.apply(key.Columns)}
	}
	old, now = canonicalKeys(carried), canonicalKeys(now)
	lost, gained := keysNotIn(old, now), keysNotIn(now, old)
	if len(old) > 0 && len(now) > 0 && old[0].Primary && equalKey(old[0], now[0]) {
		// A unique key on the columns of a primary key that stays guarantees nothing more.
		twin := Key{Columns: sorted(old[0].Columns, strings.Compare)}
		lost, gained = keysNotIn(lost, []Key{twin}), keysNotIn(gained, []Key{twin})
	}
	reported := make([]bool, len(gained))
	for _, key := range lost {
		i := slices.IndexFunc(gained, func(next Key) bool { return succeeds(next, key) })
		if i < 0 {
			c.add(changekind.KeyChanged, Breaking, "", key.describe(), "")
			continue
		}
		reported[i] = true
		c.add(changekind.KeyChanged, additiveIf(!key.Primary), "", key.describe(), gained[i].describe())
	}
	for i, key := range gained {
		if !reported[i] {
			c.add(changekind.KeyChanged, Additive, "", "", key.describe())
		}
	}
}

// succeeds reports whether next takes old's place: as the primary key, or as a key that implies a unique one.
func succeeds(next, old Key) bool {
	if old.Primary {
		return next.Primary
	}
	return containsAll(old.Columns, next.Columns)
}

// canonicalKeys sorts keys and drops repeats. Column order counts in a primary key, which readers encode in that order.
func canonicalKeys(keys []Key) []Key {
	canonical := make([]Key, len(keys))
	for i, key := range keys {
		if !key.Primary {
			key.Columns = sorted(key.Columns, strings.Compare)
		}
		canonical[i] = key
	}
	slices.SortFunc(canonical, compareKeys)
	return slices.CompactFunc(canonical, equalKey)
}

func compareKeys(a, b Key) int {
	switch {
	case a.Primary == b.Primary:
		return slices.Compare(a.Columns, b.Columns)
	case a.Primary:
		return -1
	}
	return 1
}

func keysNotIn(keys, others []Key) []Key {
	return slices.DeleteFunc(slices.Clone(keys), func(key Key) bool {
		_, found := slices.BinarySearchFunc(others, key, compareKeys)
		return found
	})
}

func (k Key) describe() string {
	if k.Primary {
		return "PRIMARY KEY (" + strings.Join(k.Columns, ", ") + ")"
	}
	return "UNIQUE (" + strings.Join(k.Columns, ", ") + ")"
}

func (c *comparison) replicaIdentity(old, now ReplicaIdentity, renamed renames) {
	carried := renamed.apply(old.Columns)
	covered := containsAll(now.Columns, carried)
	// Under the default mode the columns are the primary key's, and its changes are reported as such.
	if old.Mode == now.Mode && (old.Mode != "index" || covered && len(carried) == len(now.Columns)) {
		return
	}
	gained := now.Mode == "full" || old.Mode != "full" && now.Mode != "nothing" && covered
	c.add(changekind.ReplicaIdentityChanged, additiveIf(gained), "", old.describe(), now.describe())
}

func (r ReplicaIdentity) describe() string {
	if r.Mode == "index" {
		return "INDEX (" + strings.Join(r.Columns, ", ") + ")"
	}
	return strings.ToUpper(r.Mode)
}

func containsAll(set, members []string) bool {
	return !slices.ContainsFunc(members, func(member string) bool { return !slices.Contains(set, member) })
}
