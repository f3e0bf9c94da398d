// Csvsource is Plumbline with one more kind of source: a folder of CSV files, each a table whose columns are its header.
// It uses only exported packages, so it builds unchanged in a module of your own.
//
//	go run ./docs/examples/csvsource serve
//
//	CREATE CONNECTION exports TO FOLDER (PATH 'exports');
//	CREATE SOURCE nightly FROM CSV CONNECTION exports (DELIMITER ';') FOR ALL TABLES;
package main

import "github.com/plumbline-db/plumbline/cmd/plumbline/app"

func main() { app.Main(plugins()) }

func plugins() app.Plugins {
	all := app.Builtin()
	all.Connectors = append(all.Connectors, connector)
	all.Sources = append(all.Sources, adapter)
	return all
}
