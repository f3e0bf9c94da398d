package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/plumbline-db/plumbline/sources"
	"github.com/plumbline-db/plumbline/sources/sourcestest"
)

func TestContract(t *testing.T) {
	sourcestest.Run(t, adapter, func(t *testing.T) sourcestest.Upstream {
		folder := t.TempDir()
		write := func(header string) {
			must(t, os.WriteFile(filepath.Join(folder, "orders.csv"), []byte(header+"\n"), 0o600))
		}
		write("id,total")
		return sourcestest.Upstream{
			Source: sources.Source{
				Connection: sources.Connection{Options: sources.Values{"PATH": {folder}}},
				Options:    sources.Values{"DELIMITER": {","}}, Scope: sources.Scope{All: true},
			},
			AddColumn:  func(name string) { write("id,total," + name) },
			DropColumn: func(string) { write("id,total") },
			Drop:       func() { must(t, os.Remove(filepath.Join(folder, "orders.csv"))) },
			Break: func() func() {
				must(t, os.Rename(folder, folder+".away"))
				return func() { must(t, os.Rename(folder+".away", folder)) }
			},
		}
	})
}
