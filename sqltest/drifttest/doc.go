// Package drifttest holds the tests and benchmarks of schema drift that drive the real program and its upstreams
// from Go, because a golden file cannot time a kill, make certificates, draw at random or measure. It exports nothing.
package drifttest
