package app_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	moduleRoot = "../../.."
	modulePath = "github.com/plumbline-db/plumbline/"
)

// mayImport lists, for the packages under a folder, all else of the module that they may import.
var mayImport = map[string][]string{
	"catalog":            {},
	"migrations":         {},
	"pgwire":             {"internal/sqlerr", "internal/verifier"},
	"internal/sql":       {"internal/sqlerr"},
	"internal/placement": {"conformance", "internal/sqlerr"},
	"sources":            {"internal/sqlerr", "internal/upstream", "internal/changekind", "internal/fingerprint"},
	"conformance":        {"sources", "internal/sqlerr", "internal/upstream", "internal/placement", "internal/sql/lex", "internal/textfile"},
}

// importedOnlyBy keeps a dependency behind the packages that are its interface.
var importedOnlyBy = map[string][]string{
	"github.com/jackc/pgproto3/v2":     {"pgwire"},
	"github.com/hashicorp/go-memdb":    {"catalog"},
	"go.etcd.io/bbolt":                 {"internal/store"},
	modulePath + "internal/store":      {"internal/server", "internal/cli", "internal/backup"},
	modulePath + "internal/server":     {"internal/cli", "internal/demo", "cmd"},
	modulePath + "internal/testserver": {},
}

func under(pkg string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(pkg+"/", folder+"/") })
}

// eachSource visits the module's Go files, but not tests or their helpers.
func eachSource(t *testing.T, visit func(pkg, file string)) {
	t.Helper()
	must(t, fs.WalkDir(os.DirFS(moduleRoot), ".", func(name string, _ fs.DirEntry, err error) error {
		isHelper := strings.HasSuffix(path.Dir(name), "placementtest") || under(name, "internal/testserver")
		if err == nil && strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && !isHelper {
			visit(path.Dir(name), filepath.Join(moduleRoot, name))
		}
		return err
	}))
}

func TestImportsPointOneWay(t *testing.T) {
	checked := map[string]bool{}
	eachSource(t, func(pkg, file string) {
		parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		must(t, err)
		for _, spec := range parsed.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			for dependency, importers := range importedOnlyBy {
				if under(imported, dependency) && !under(pkg, importers...) {
					t.Errorf("%s imports %s, which only %q may", file, imported, importers)
				}
			}
			own, isOwn := strings.CutPrefix(imported, modulePath)
			for folder, allowed := range mayImport {
				checked[folder] = checked[folder] || under(pkg, folder)
				if isOwn && under(pkg, folder) && !under(own, folder) && !under(own, allowed...) {
					t.Errorf("%s imports %s, and may import only %q", file, own, allowed)
				}
			}
		}
	})
	for folder := range mayImport {
		if !checked[folder] {
			t.Errorf("no package is under %s", folder)
		}
	}
}

func TestTheArchitecturePageListsThePackages(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(moduleRoot, "docs/architecture.md"))
	must(t, err)
	_, table, _ := strings.Cut(string(page), "| Under `internal/` |")
	table, _, _ = strings.Cut(table, "\n\n")
	var listed, found []string
	for _, row := range strings.Split(table, "\n")[2:] {
		for name := range strings.SplitSeq(strings.Split(row, "|")[1], ",") {
			listed = append(listed, strings.Trim(name, " `/."))
		}
	}
	folders, err := os.ReadDir(filepath.Join(moduleRoot, "internal"))
	must(t, err)
	for _, folder := range folders {
		found = append(found, folder.Name())
	}
	if slices.Sort(listed); !slices.Equal(listed, found) {
		t.Errorf("docs/architecture.md lists\n%q, and internal/ has\n%q", listed, found)
	}
}
