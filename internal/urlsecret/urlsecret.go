// Package urlsecret finds URLs that cannot be used without showing their password.
package urlsecret

import "strings"

// Remedy says how to write such a URL.
const Remedy = "percent-encode @, /, ?, # and % in a password"

// Strays reports a URL whose password holds a delimiter, so that part of it would be taken for the host or the path,
// and be sent and shown as such.
func Strays(url string) bool {
	_, rest, isURL := strings.Cut(url, "://")
	end := strings.IndexAny(rest, "@/?#")
	return isURL && end >= 0 && strings.Contains(rest[end+1:], "@")
}
