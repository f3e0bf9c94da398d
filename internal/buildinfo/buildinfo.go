// Package buildinfo names this release.
package buildinfo

// Version is Plumbline's own version.
const Version = "0.1.0"
