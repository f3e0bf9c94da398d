// Package clitest runs the plumbline program as people and CI jobs do, and looks at what it prints and how it exits.
package clitest
