// Plugins is Plumbline with one more kind of source and of topology. It uses only exported packages, so it builds
// unchanged in a module of your own.
//
//	go run ./docs/examples/plugins serve
//
// The source is a folder of CSV files, each a table whose columns are its header:
//
//	CREATE CONNECTION exports TO FOLDER (PATH 'exports');
//	CREATE SOURCE nightly FROM CSV CONNECTION exports (DELIMITER ';') FOR ALL TABLES;
//
// The topology is a folder of mirrors, each a folder named after its locality that holds copies of files:
//
//	CREATE CONNECTION backups TO FOLDER (PATH 'backups');
//	CREATE TOPOLOGY copies FROM MIRRORS CONNECTION backups;
package main

import "github.com/plumbline-db/plumbline/cmd/plumbline/app"

func main() {
	plugins := app.Builtin()
	plugins.Connectors = append(plugins.Connectors, connector)
	plugins.Sources = append(plugins.Sources, adapter)
	plugins.Topologies = append(plugins.Topologies, mirrors)
	app.Main(plugins)
}
