package server

import (
	"io/fs"

	"github.com/plumbline-db/plumbline/internal/clusters"
	"github.com/plumbline-db/plumbline/internal/connections"
	"github.com/plumbline-db/plumbline/internal/drift"
	"github.com/plumbline-db/plumbline/internal/module"
	"github.com/plumbline-db/plumbline/internal/params"
	"github.com/plumbline-db/plumbline/internal/pgcatalog"
	"github.com/plumbline-db/plumbline/internal/rawcatalog"
	"github.com/plumbline-db/plumbline/internal/roles"
	"github.com/plumbline-db/plumbline/internal/secrets"
	"github.com/plumbline-db/plumbline/internal/session"
	"github.com/plumbline-db/plumbline/internal/session/settings"
	"github.com/plumbline-db/plumbline/internal/topology"
	"github.com/plumbline-db/plumbline/internal/views"
)

// listModules is the one list of features. files is what their statements may read.
func listModules(config *Config, vault *secrets.Vault, files fs.FS) ([]module.Module, error) {
	dialers, err := connections.NewService(vault, config.Plugins.Connectors)
	if err != nil {
		return nil, err
	}
	parameters, err := params.NewService(params.Config{
		Source: config.Parameters, Token: config.ParametersToken, Interval: config.ParametersInterval,
		Reserved: isSessionSetting,
	})
	if err != nil {
		return nil, err
	}
	drifts, err := drift.Module(dialers, drift.Clusters{}, config.Plugins.Sources)
	if err != nil {
		return nil, err
	}
	topologies, err := topology.Module(topology.Config{Kinds: config.Plugins.Topologies, Connections: dialers, Files: files})
	if err != nil {
		return nil, err
	}
	return []module.Module{
		session.Module(),
		pgcatalog.Module(),
		roles.Module(),
		views.Module(),
		rawcatalog.Module(),

		vault.Module(),
		dialers.Module(),

		clusters.Module(parameters),
		parameters.Module(),
		drifts,
		topologies,
	}, nil
}

func isSessionSetting(name string) bool {
	_, err := settings.Find(name)
	return err == nil
}
