package app_test

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

func TestTheExportedAPIIsAsRecorded(t *testing.T) {
	paths := importablePackages(t)
	packages := compiled(t, paths...)
	listing := "# Every name that another module can use. A line may be added; none may change or go.\n"
	for _, path := range paths {
		pkg, err := packages.Import(path)
		must(t, err)
		api := describeAPI(pkg)
		for _, leak := range api.leaks {
			t.Error(leak)
		}
		if api.text.Len() > 0 {
			listing += fmt.Sprintf("\npackage %s\n%s", strings.TrimPrefix(path, modulePath), &api.text)
		}
	}
	golden(t, "testdata/api.txt", listing)
}

func TestForeignTypesAreFoundWhereverTheyStand(t *testing.T) {
	const source = `package leaky
import ("io"; "github.com/jackc/pgx/v5"; "github.com/plumbline-db/plumbline/internal/sqlerr"; "github.com/plumbline-db/plumbline/sources")
type hidden struct{ Promoted pgx.Tx }
type Alias = sqlerr.Error
type Box[T pgx.Row] struct{ private pgx.Conn }
type Clean struct{ io.Reader; Schema []sources.Schema; Err error }
type Embeds struct{ hidden }
type Fields struct{ Deep map[string][]func() chan *pgx.Conn }
type Methods int
func (*Methods) Takes(pgx.Identifier) {}
type Opens interface{ Open() Box[pgx.Rows] }
func Returns() hidden { return hidden{} }
var Value = new(pgx.Batch)`
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "leaky.go", source, 0)
	must(t, err)
	config := types.Config{Importer: compiled(t, "github.com/jackc/pgx/v5", modulePath+"internal/sqlerr", modulePath+"sources")}
	pkg, err := config.Check(modulePath+"leaky", files, []*ast.File{file}, nil)
	must(t, err)
	want := []string{
		"leaky.Alias shows sqlerr.Error", "leaky.Box shows pgx.Row", "leaky.Embeds shows leaky.hidden", "leaky.Fields shows pgx.Conn",
		"leaky.Methods shows pgx.Identifier", "leaky.Opens shows pgx.Rows", "leaky.Returns shows leaky.hidden", "leaky.Value shows pgx.Batch",
	}
	if got := describeAPI(pkg).leaks; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

// importablePackages leaves out programs, and what is under any folder called internal.
func importablePackages(t *testing.T) []string {
	paths := map[string]bool{}
	eachSource(t, func(pkg, file string) {
		parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.PackageClauseOnly)
		must(t, err)
		if parsed.Name.Name != "main" && !isInternal(pkg) {
			paths[modulePath+pkg] = true
		}
	})
	return slices.Sorted(maps.Keys(paths))
}

// compiled reads the packages, and those that they import, from the build cache.
func compiled(t *testing.T, paths ...string) types.Importer {
	list := exec.Command("go", append([]string{"list", testserver.RaceFlag(), "-deps", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, paths...)...)
	list.Stderr = t.Output()
	out, err := list.Output()
	must(t, err)
	archives := map[string]string{}
	for line := range strings.Lines(string(out)) {
		path, archive, _ := strings.Cut(strings.TrimSpace(line), " ")
		archives[path] = archive
	}
	return importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(archives[path]) })
}

// An exportedAPI has a line for each name, field and method of a package. leaks are the types in them that are neither
// the standard library's nor exported by this module.
type exportedAPI struct {
	pkg   *types.Package
	text  strings.Builder
	leaks []string
	// name is the declaration that is being described.
	name string
}

func describeAPI(pkg *types.Package) *exportedAPI {
	a := &exportedAPI{pkg: pkg}
	for _, a.name = range pkg.Scope().Names() {
		if !token.IsExported(a.name) {
			continue
		}
		switch object := pkg.Scope().Lookup(a.name).(type) {
		case *types.Const:
			a.printf("const %s %s = %s", a.name, a.spell(object.Type()), object.Val().ExactString())
		case *types.Var:
			a.printf("var %s %s", a.name, a.spell(object.Type()))
		case *types.Func:
			a.printf("func %s%s", a.name, a.signature(object))
		case *types.TypeName:
			a.describeType(object)
		}
	}
	return a
}

func (a *exportedAPI) printf(format string, args ...any) {
	fmt.Fprintf(&a.text, "  "+format+"\n", args...)
}

func (a *exportedAPI) describeType(name *types.TypeName) {
	named, isNamed := name.Type().(*types.Named)
	if !isNamed {
		a.printf("type %s = %s", a.name, a.spell(types.Unalias(name.Type())))
		return
	}
	for parameter := range named.TypeParams().TypeParams() {
		a.inspect(parameter.Constraint())
	}
	methods := types.NewMethodSet(types.NewPointer(named))
	switch shape := named.Underlying().(type) {
	case *types.Struct:
		a.printf("type %s struct", a.spell(named))
		for field := range shape.Fields() {
			if field.Exported() || field.Embedded() {
				a.printf("  %s %s", field.Name(), a.spell(field.Type()))
			}
		}
	case *types.Interface:
		a.printf("type %s interface", a.spell(named))
		methods = types.NewMethodSet(named)
	default:
		a.printf("type %s %s", a.spell(named), a.spell(shape))
	}
	for method := range methods.Methods() {
		if method.Obj().Exported() {
			a.printf("  %s%s", method.Obj().Name(), a.signature(method.Obj()))
		}
	}
}

// signature leaves out the names of results, which the compiler makes up for some functions.
func (a *exportedAPI) signature(function types.Object) string {
	whole := function.Type().(*types.Signature)
	var results []*types.Var
	for result := range whole.Results().Variables() {
		results = append(results, types.NewParam(token.NoPos, nil, "", result.Type()))
	}
	var generic []string
	for parameter := range whole.TypeParams().TypeParams() {
		generic = append(generic, parameter.String()+" "+a.spell(parameter.Constraint()))
	}
	plain := strings.TrimPrefix(a.spell(types.NewSignatureType(nil, nil, nil, whole.Params(), types.NewTuple(results...), whole.Variadic())), "func")
	if generic == nil {
		return plain
	}
	return "[" + strings.Join(generic, ", ") + "]" + plain
}

// spell also notes the type's leaks.
func (a *exportedAPI) spell(t types.Type) string {
	a.inspect(t)
	return types.TypeString(t, func(other *types.Package) string {
		if other == a.pkg {
			return ""
		}
		return other.Name()
	})
}

func (a *exportedAPI) inspect(t types.Type) {
	switch t := t.(type) {
	case *types.Alias:
		a.judge(t.Obj())
		a.inspect(t.Rhs())
	case *types.Named:
		a.judge(t.Obj())
		for argument := range t.TypeArgs().Types() {
			a.inspect(argument)
		}
	case *types.Map:
		a.inspect(t.Key())
		a.inspect(t.Elem())
	case interface{ Elem() types.Type }: // a pointer, a slice, an array or a channel
		a.inspect(t.Elem())
	case *types.Signature:
		a.inspect(t.Params())
		a.inspect(t.Results())
	case *types.Tuple:
		for variable := range t.Variables() {
			a.inspect(variable.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			a.inspect(field.Type())
		}
	case *types.Interface:
		for method := range t.ExplicitMethods() {
			a.inspect(method.Type())
		}
		for embedded := range t.EmbeddedTypes() {
			a.inspect(embedded)
		}
	case *types.Union:
		for term := range t.Terms() {
			a.inspect(term.Type())
		}
	}
}

func (a *exportedAPI) judge(name *types.TypeName) {
	if name.Pkg() == nil { // error, any
		return
	}
	path := name.Pkg().Path()
	host, _, _ := strings.Cut(path, "/")
	if foreign := strings.Contains(host, ".") && !strings.HasPrefix(path, modulePath); foreign || isInternal(path) || !name.Exported() {
		a.leaks = append(a.leaks, fmt.Sprintf("%s.%s shows %s.%s", a.pkg.Name(), a.name, name.Pkg().Name(), name.Name()))
	}
}
