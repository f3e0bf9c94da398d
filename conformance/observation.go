package conformance

import "time"

// An Observation is one system at one moment. Its lists may be in any order.
//
// Keys are compared bytewise. A span includes its Start and excludes its End, and an empty End is the end of the
// keyspace.
type Observation struct {
	// ObservedAt is when the facts were true. Zero means now.
	ObservedAt time.Time
	// ReconciledAt is the moment up to which SpanConfigs reflect the zones. Zero means not known.
	ReconciledAt time.Time
	// SelfHealing says that the system moves replicas by itself until they meet its zones.
	SelfHealing bool
	// Availability says when a range can take writes.
	Availability Availability

	Stores      []Store
	Objects     []Object
	Zones       []Zone
	Bounds      []Bounds
	SpanConfigs []SpanConfig
	Ranges      []Range

	// Warnings tell the operator what this observation could not see.
	Warnings []string
}

// Availability is a system's rule for when a range can take writes. A healthy replica is on a live store and is not
// lagging.
type Availability int

const (
	// Majority needs more than half of the voters healthy: during a change of members, of both the old and the new.
	Majority Availability = iota
	// ElectedLeader needs a leaseholder and [Range.MinVoters] healthy voters. Any of them can take over the lease.
	ElectedLeader
	// FixedLeader is like ElectedLeader, but nothing takes over when the leaseholder is lost.
	FixedLeader
)

// An Object is one span of keys that belongs to a table, an index or a partition. A name may have several spans. Spans
// may nest as their names do, and the innermost owns its keys; they must not overlap otherwise.
type Object struct {
	Name       Name
	Start, End string
}

// A Name identifies a schema object, or a level of the zone hierarchy. The parts that a system lacks are empty.
type Name struct {
	// Tenant is [SystemTenant] when empty.
	Tenant    string
	Database  string
	Schema    string
	Table     string
	Index     string
	Partition string
}

// SystemTenant is the tenant of a system that has no others. It takes no bounds.
const SystemTenant = "system"

// Settings maps fields to values, both spelled as in SQL: "num_replicas" to "5", "constraints" to "[+region=oslo]".
type Settings map[string]string

// A Zone holds the fields that are set at one level. A Name with nothing but a tenant is that tenant's RANGE default.
type Zone struct {
	Name     Name
	Settings Settings
	// Implied marks values that nobody asked for, which the provider inferred from how the system is set up. Every
	// other zone that applies, RANGE default included, takes precedence over them.
	Implied bool
}

// Bounds limit one tenant's zones. The settings are those of ALTER TENANT ... SET BOUNDS.
type Bounds struct {
	Tenant   string
	Settings Settings
}

// A SpanConfig is what the storage layer was told about a span of keys. It inherits nothing.
type SpanConfig struct {
	Start, End string
	Settings   Settings
}

// A Range is a span of keys that is replicated as one. Ranges must not overlap.
type Range struct {
	// ID is unique, and the same from one observation to the next.
	ID         int64
	Start, End string
	// Replicas are on distinct stores. One on a store that the observation does not list is reported as unknown.
	Replicas []Replica
	// MinVoters is how many healthy voters a write needs, where the rule is not Majority.
	MinVoters int
}

// A Replica is one copy of a range.
type Replica struct {
	Store int64
	Role  Role
	// Leaseholder marks the replica that leads. Where no replica has it, lease preferences are not judged.
	Leaseholder bool
	// Lagging marks a replica that the system does not count as up to date, although its store may be live.
	Lagging bool
}

// Role is a replica's part in its range.
type Role uint8

// The roles. A range with an Incoming or an Outgoing voter is between two sets of members.
const (
	Voter    Role = iota
	NonVoter      // a lasting copy that does not vote
	Learner       // a copy that is still being made
	Incoming      // a voter of the new members only
	Outgoing      // a voter of the old members only
)
