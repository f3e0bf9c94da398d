// Package clienttest drives real clients against a real server. The probes are in ../testdata/clients: each reads
// libpq's variables, prints "ok STEP" or "FAIL STEP: reason" for each step, and fails if any step did.
package clienttest
