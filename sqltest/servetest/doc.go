// Package servetest holds a running server to what operators rely on: it loses nothing that it acknowledged, tells of
// each change of state, keeps its limits, stops cleanly, and does not grow.
package servetest
