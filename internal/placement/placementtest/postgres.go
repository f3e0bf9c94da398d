package placementtest

import (
	"strconv"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/sources"
)

// PostgresTarget points at a database on a loopback port.
func PostgresTarget(port int, database string, login testserver.Login) conformance.Target {
	return conformance.Target{Connection: sources.Connection{Kind: "POSTGRES", Options: sources.Values{
		"HOST": {testserver.Host}, "PORT": {strconv.Itoa(port)}, "DATABASE": {database}, "USER": {login.Name}, "PASSWORD": {login.Password},
	}}}
}
