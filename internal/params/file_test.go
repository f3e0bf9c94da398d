package params

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func spillOn(size string) []byte {
	return []byte(`{"version": 2, "rules": [{"contextKind": "replica", "parameters": {"spill": true},
		"clauses": [{"attribute": "replica_size", "op": "in", "values": ["` + size + `"]}]}]}`)
}

const twoSizes = `CREATE PARAMETER spill TYPE boolean DEFAULT false SCOPE REPLICA;
	CREATE CLUSTER etl (SIZE 'small'); CREATE CLUSTER REPLICA etl.big (SIZE 'large')`

// A kubelet links the file to ..data/NAME, and swaps the link ..data. Sizes and times are kept equal here.
func TestAConfigMapSwapIsSeen(t *testing.T) {
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	f := newFleet(t, Config{Source: in("rules.json")})
	f.exec(twoSizes)
	f.must(os.Symlink("..data/rules.json", in("rules.json")))
	for _, c := range [][2]string{{"small", "etl.r1 spill=true"}, {"large", "etl.big spill=true"}} {
		f.must(os.Mkdir(in(c[0]), 0o700))
		f.must(os.WriteFile(in(c[0]+"/rules.json"), spillOn(c[0]), 0o600))
		f.must(os.Chtimes(in(c[0]+"/rules.json"), time.Unix(1, 0), time.Unix(1, 0)))
		f.must(os.Symlink(c[0], in("..data_tmp")))
		f.must(os.Rename(in("..data_tmp"), in("..data")))
		f.must(f.sync())
		f.wantOverrides(c[1])
	}
}

func TestOnlyAnInvalidFileFailsOnlyTheFirstStart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rules.yaml")
	f := newFleet(t, Config{Source: path})
	for i, c := range []struct {
		content []byte // nil leaves it missing
		fails   bool
	}{{nil, false}, {[]byte("\n"), false}, {[]byte("{"), true}, {spillOn("large"), false}, {[]byte("{"), false}} {
		if c.content != nil {
			f.must(os.WriteFile(path, c.content, 0o600))
		}
		f.restart()
		if err := f.service.start(t.Context(), f.catalog); (err != nil) != c.fails {
			t.Errorf("start %d: %v", i, err)
		}
	}
	f.exec(twoSizes)
	f.wantOverrides("etl.big spill=true")
}
