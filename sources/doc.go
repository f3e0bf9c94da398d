// Package sources is the contract between Plumbline and the upstreams whose schemas it watches.
//
// An [Adapter] adds a kind of CREATE SOURCE, and a [Connector] the kind of CREATE CONNECTION that it dials. The adapter's
// [Checker] does one thing: it fetches the upstream's current [Schema]. Everything else is shared by all kinds:
// [Scope.Narrow] keeps what the source watches, [Compare] lists how that differs from the baseline, and [Accept] moves
// the baseline. Package sourcestest holds the tests that every checker must pass.
package sources
