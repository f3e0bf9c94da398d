package app

import (
	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/conformance/cockroach"
	"github.com/plumbline-db/plumbline/conformance/file"
	kafkatopology "github.com/plumbline-db/plumbline/conformance/kafka"
	postgrestopology "github.com/plumbline-db/plumbline/conformance/postgres"
	"github.com/plumbline-db/plumbline/sources"
	"github.com/plumbline-db/plumbline/sources/kafka"
	"github.com/plumbline-db/plumbline/sources/mysql"
	"github.com/plumbline-db/plumbline/sources/postgres"
)

// Builtin returns the plugins of the plumbline binary.
func Builtin() Plugins {
	return Plugins{
		Connectors: []sources.Connector{postgres.Connector(), mysql.Connector(), kafka.Connector(), kafka.RegistryConnector()},
		Sources:    []sources.Adapter{postgres.Adapter(), mysql.Adapter(), kafka.Adapter()},
		Topologies: []conformance.Kind{file.Kind(), kafkatopology.Kind(), postgrestopology.Kind(), cockroach.Kind()},
	}
}
