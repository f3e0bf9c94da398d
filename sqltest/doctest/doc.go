// Package doctest runs the examples of the README and of docs/ against the real program, and checks their links.
// docs/testing.md says how an example is written. It exports nothing.
package doctest
