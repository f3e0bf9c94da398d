package main

import (
	"context"
	"hash/fnv"
	"os"
	"path/filepath"

	"github.com/plumbline-db/plumbline/conformance"
)

var mirrors = conformance.Kind{Name: "MIRRORS", Connector: "FOLDER", Provider: provider{}}

type provider struct{}

// Observe takes each folder, such as region=oslo, for a store, and each file name for a table of one range.
// It leaves SelfHealing false, since nothing makes a missing copy by itself.
func (provider) Observe(ctx context.Context, target conformance.Target) (*conformance.Observation, error) {
	root := target.Connection.Options.Get("PATH")
	folders, err := os.ReadDir(root)
	if err != nil {
		return nil, err
	}
	var seen conformance.Observation
	copies := map[string][]conformance.Replica{}
	for _, folder := range folders {
		locality, err := conformance.ParseLocality(folder.Name())
		if err != nil {
			return nil, err
		}
		files, err := os.ReadDir(filepath.Join(root, folder.Name()))
		if err != nil {
			return nil, err
		}
		id := idOf(folder.Name())
		seen.Stores = append(seen.Stores, conformance.Store{ID: id, Node: id, Name: folder.Name(), Locality: locality, Live: true})
		for _, file := range files {
			copies[file.Name()] = append(copies[file.Name()], conformance.Replica{Store: id})
		}
	}
	for name, replicas := range copies {
		start, end := name, name+"\x00" // the span that holds this name alone
		seen.Objects = append(seen.Objects, conformance.Object{Name: conformance.Name{Table: name}, Start: start, End: end})
		seen.Ranges = append(seen.Ranges, conformance.Range{ID: idOf(name), Start: start, End: end, Replicas: replicas})
	}
	return &seen, ctx.Err()
}

// idOf gives a name the same id in every observation.
func idOf(name string) int64 {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return int64(hash.Sum64() >> 1)
}
