package params

import (
	"maps"
	"slices"

	"github.com/plumbline-db/plumbline/catalog"
	"github.com/plumbline-db/plumbline/internal/params/rules"
	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// Features implements clusters.Parameters.
func (*Service) Features(r catalog.Reader, clusterID string) map[string]string {
	values := map[string]string{}
	maps.Copy(values, layersOf(r, rules.Cluster, clusterID).pins)
	return values
}

// CheckFeature implements clusters.Parameters.
func (*Service) CheckFeature(r catalog.Reader, name string) error {
	p, err := named(r, name)
	if err == nil && p.Scope != rules.Cluster {
		return sqlerr.New(sqlerr.InvalidParameterValue, `parameter "%s" has the scope %s, and FEATURES pins only cluster parameters`, name, p.Scope).
			WithHint("Set it with ALTER SYSTEM SET, or with a rule in --parameters.")
	}
	return err
}

// ParseFeatures implements clusters.Parameters.
func (s *Service) ParseFeatures(r catalog.Reader, given map[string]string) (map[string]string, error) {
	values := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		err := s.CheckFeature(r, name)
		if err == nil {
			values[name], err = find(r, name).parse(given[name])
		}
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

// SetFeatures implements clusters.Parameters.
func (*Service) SetFeatures(tx *catalog.Txn, clusterID string, values map[string]string) {
	if len(values) == 0 {
		pins.Delete(tx, clusterID)
	} else {
		pins.Put(tx, &features{clusterID, values})
	}
}

// pinning returns the pins that hold a parameter.
func pinning(r catalog.Reader, name string) []*features {
	return slices.DeleteFunc(slices.Clone(pins.All(r)), func(f *features) bool {
		_, pinned := f.Values[name]
		return !pinned
	})
}
