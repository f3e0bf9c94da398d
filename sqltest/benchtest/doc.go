// Package benchtest measures Plumbline against a PostgreSQL that holds the same rows, and against itself at ten times the size.
package benchtest
