package server

import (
	"io/fs"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/command"
	"github.com/plumbline-db/plumbline/internal/module"
	"github.com/plumbline-db/plumbline/internal/objects"
	"github.com/plumbline-db/plumbline/internal/relation"
	"github.com/plumbline-db/plumbline/internal/secrets"
	"github.com/plumbline-db/plumbline/internal/sql/builtin"
	"github.com/plumbline-db/plumbline/internal/sql/fn"
	"github.com/plumbline-db/plumbline/internal/sql/plan"
	"github.com/plumbline-db/plumbline/internal/sql/types"
)

// Features is all that the modules declare, put together.
type Features struct {
	Collections []catalog.Declared
	Relations   *relation.Set
	Grammar     *command.Grammar
	Functions   *fn.Registry
	Names       func(*fn.Env) types.Names

	modules []module.Module
	classes objects.Registry
	vault   *secrets.Vault
}

// Declared returns what a server with these plugins declares, without starting one.
func Declared(plugins Plugins) (*Features, error) { return assemble(&Config{Plugins: plugins}, nil) }

func assemble(config *Config, files fs.FS) (_ *Features, err error) {
	f := &Features{Collections: []catalog.Declared{objects.Counters}, Functions: fn.NewRegistry(), vault: &secrets.Vault{}}
	if f.modules, err = listModules(config, f.vault, files); err != nil {
		return nil, err
	}
	builtin.Register(f.Functions)
	var syntax []command.Syntax
	var relations []*plan.Table
	for _, m := range f.modules {
		f.Collections = append(f.Collections, m.Collections...)
		f.classes = append(f.classes, m.Classes...)
		syntax = append(syntax, m.Syntax...)
		relations = append(relations, m.Relations...)
		if m.Names != nil {
			f.Names = m.Names
		}
		if m.Functions != nil {
			m.Functions(f.Functions)
		}
	}
	f.Grammar = command.NewGrammar(append(syntax, f.classes.Syntax()...))
	f.Relations, err = relation.NewSet(relations)
	return f, err
}

// OpenCatalog loads a store. announce hears of each change of state, once it is committed.
func (f *Features) OpenCatalog(store catalog.Store, announce func(module.Event)) (*catalog.Catalog, error) {
	return catalog.Open(catalog.Config{
		Store: store, Collections: f.Collections, BeforeCommit: f.beforeCommit,
		AfterCommit: func(tx *catalog.Txn) {
			for _, m := range f.modules {
				if m.Events == nil {
					continue
				}
				for _, event := range m.Events(tx) {
					announce(event)
				}
			}
		},
	})
}

func (f *Features) beforeCommit(tx *catalog.Txn) error {
	if err := f.classes.Verify(tx); err != nil {
		return err
	}
	for _, m := range f.modules {
		if m.BeforeCommit == nil {
			continue
		}
		if err := m.BeforeCommit(tx); err != nil {
			return err
		}
	}
	return nil
}
