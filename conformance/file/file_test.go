package file

import (
	"bufio"
	"bytes"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/placement/observed"
	"github.com/plumbline-db/plumbline/internal/placement/placementtest"
	"github.com/plumbline-db/plumbline/internal/placement/report"
	"github.com/plumbline-db/plumbline/internal/placement/verdict"
)

func sample(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// load reads text as a file, and checks it as the server would.
func load(t testing.TB, name, text string) (*conformance.Observation, *observed.System, error) {
	o, err := decode(t.Context(), strings.NewReader(text), name)
	if err != nil {
		return nil, nil, err
	}
	o.ObservedAt, o.ReconciledAt = o.ObservedAt.UTC(), o.ReconciledAt.UTC()
	sys, err := observed.New(o)
	return o, sys, err
}

func TestContract(t *testing.T) {
	files := fstest.MapFS{"t.json": {Data: []byte(sample(t, "sample.json"))}}
	placementtest.Contract(t, placementtest.Fixture{
		Kind: Kind(), SelfHealing: true, Availability: conformance.Majority,
		Target: conformance.Target{Files: files, Path: "t.json"}, Unreachable: conformance.Target{Files: files, Path: "missing.json"},
		Lose: func() int64 {
			files["t.json"].Data = bytes.Replace(files["t.json"].Data, []byte(`"id": 31,`), []byte(`"id": 31, "live": false,`), 1)
			return 31
		},
	})
}

func TestSpellingsReadAlike(t *testing.T) {
	want, _, err := load(t, "t.json", sample(t, "sample.json"))
	if err != nil || want.Objects[2].Start != "\xf0\x01" || want.Objects[2].Name.Schema != "public" || !want.Ranges[0].Replicas[0].Leaseholder {
		t.Fatalf("got %+v, %v", want, err)
	}
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) func(string) string {
		return func(s string) string {
			encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(s)
			return encoded
		}
	}
	numbers := regexp.MustCompile(`((?:id|node|version|num_replicas|leaseholder)"?: |(?:voters|num_replicas)"?: \[)(\d+)`)
	for spelling, respell := range map[string]func(string) string{
		"plain":              func(s string) string { return s },
		"BOM":                func(s string) string { return "\uFEFF" + s },
		"CRLF":               func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"UTF-16LE":           utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":           utf16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16LE, no mark":  utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE, no mark":  utf16(unicode.BigEndian, unicode.IgnoreBOM),
		"numbers as strings": func(s string) string { return numbers.ReplaceAllString(s, `$1"$2"`) },
		"numbers as floats":  func(s string) string { return numbers.ReplaceAllString(s, `$1$2.0`) },
	} {
		for _, source := range []string{"sample.json", "sample.yaml"} {
			for _, name := range []string{source, "no-extension", "t.yml"} {
				if got, _, err := load(t, name, respell(sample(t, source))); err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("%s, %s, named %s: got %+v, %v", source, spelling, name, got, err)
				}
			}
		}
	}
}

func TestErrorsNameTheirPlace(t *testing.T) {
	for _, c := range []struct{ file, old, new, want string }{
		{"sample.json", `"voters": [11, 21, 31]}`, `"votes": []}`, `line 21: ranges[1]: unknown field "votes"; the fields here are id, start`},
		{"sample.json", `"stores"`, `"Stores"`, `line 3: unknown field "Stores"`},
		{"sample.json", `"id": 21, `, ``, `line 5: stores[1]: the field "id" is required`},
		{"sample.json", `"node": 2,`, `"node": 2, "node": 3,`, `line 5: stores[1].node: the field is given twice`},
		{"sample.json", `"node": 2,`, `"node": 2.5,`, `stores[1].node: expected a whole number of at most 64 bits, found "2.5"`},
		{"sample.json", `"node": 2,`, `"node": 2,,`, `line 5: stores[1]: invalid JSON at byte`},
		{"sample.json", `"version": 1,`, ``, `the field "version" is required`},
		{"sample.json", `"version": 1`, `"version": 2`, `version: version 2 is not known`},
		{"sample.json", `[11, 21, 31]}`, `11}`, `ranges[1].voters: expected a list, found a single value`},
		{"sample.json", `[11, 21, 31]}`, `[11, null]}`, `ranges[1].voters[1]: expected a single value, found null`},
		{"sample.json", `[11, 21, 31]}`, `[11], "learners": [11]}`, `ranges[1] (id 2): it lists store 11 twice`},
		{"sample.json", `"leaseholder": 11`, `"leaseholder": 1`, `line 20: ranges[0]: the leaseholder, store 1, holds no replica of range 1`},
		{"sample.json", `"id": 2, "start": "\\xf001"`, `"id": 2, "start": "019"`, `ranges[1] (id 2), with keys ["019", ""), overlaps ranges[0] (id 1), with keys ["010", "020")`},
		{"sample.json", `"id": 2, "start": "\\xf001"`, `"id": 2, "start": "\\xf"`, `ranges[1].start: the key "\\xf" starts with \x`},
		{"sample.json", `"id": 2,`, `"id": 1,`, `ranges[1] (id 1) has the same id as ranges[0]`},
		{"sample.json", `"id": 21,`, `"id": 11,`, `stores[1]: the id 11 is already that of stores[0]`},
		{"sample.json", `"start": "015"`, `"start": "020"`, `objects[1]: the keys ["020", "020") do not end after they start`},
		{"sample.json", `"start": "015"`, `"start": "005"`, `overlaps objects[1] (shop.public.orders@by_day, with keys ["005", "020")), and is not a part of it`},
		{"sample.json", `"notes", "start": "\\xf001"`, `"notes", "start": "017"`, `objects[2] (public.notes, with keys ["017", "")) overlaps objects[1]`},
		{"sample.json", `[[+region=oslo]]`, `[[region=oslo]]`, `line 15: zones[0].lease_preferences: invalid lease_preferences "[[region=oslo]]": constraint "region=oslo" must start with +`},
		{"sample.json", `[{"tenant": "acme", "num`, `[{"num`, `bounds[0]: the system tenant takes no bounds`},
		{"sample.json", `zone=l1`, `l1`, `stores[1].locality: locality "region=lyon,l1": "l1" is not of the form key=value`},
		{"sample.json", `03:04:05Z`, `03:04:05`, `observed_at: expected a time with its zone`},
		{"sample.json", "  ]\n}", "  ]\n}\n{}", `line 24: there is more after the end`},
		{"sample.yaml", `    node: 1`, `    nod: 1`, `line 8: stores[0]: unknown field "nod"`},
		{"sample.yaml", `    node: 1`, "\tnode: 1", `line 8 is indented with a tab`},
		{"sample.yaml", `    node: 1`, "    node:\u00a01", `line 8 has a no-break space (U+00A0)`},
		{"sample.yaml", `    - 21`, `    - x`, `line 38: ranges[1].voters[1]: expected a whole number`},
		{"sample.yaml", `    - 21`, `    - 21: : :`, `line 38: invalid YAML`},
		{"sample.yaml", "    - 31\n", "    - 31\n---\nversion: 1\n", `there is more than one document`},
	} {
		text := sample(t, c.file)
		if !strings.Contains(text, c.old) {
			t.Fatalf("%s lacks %q", c.file, c.old)
		}
		if _, _, err := load(t, c.file, strings.Replace(text, c.old, c.new, 1)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q for %q:\ngot  %v\nwant %s", c.new, c.old, err, c.want)
		}
	}
}

func TestEveryHalfWrittenJSONFileIsRefused(t *testing.T) {
	text := strings.TrimSpace(sample(t, "sample.json"))
	for length := 1; length < len(text); length++ {
		if _, _, err := load(t, "t.json", text[:length]); err == nil || !strings.Contains(err.Error(), "half written") {
			t.Fatalf("the first %d bytes give %v", length, err)
		}
	}
	if _, _, err := load(t, "t.json", " \n"); err == nil || err.Error() != "it is empty" {
		t.Errorf("a blank file gives %v", err)
	}
}

func TestYAMLReadsTheSameInPieces(t *testing.T) {
	read := func(text string, size int) (*conformance.Observation, error) {
		d := newDocument()
		return &d.Observation, readYAMLInPieces(bufio.NewReader(strings.NewReader(text)), d, size)
	}
	text := sample(t, "sample.yaml")
	whole, err := read(text, pieceSize)
	if err != nil {
		t.Fatal(err)
	}
	if pieces, err := read(text, 1); err != nil || !reflect.DeepEqual(pieces, whole) {
		t.Errorf("got %+v, %v", pieces, err)
	}
	for broken, want := range map[string]string{
		strings.Replace(text, "    - 21", "    - x", 1): "line 38: ranges[1].voters[1]",
		text + "stores:\n  - {id: 1, node: 1}\n":        "stores: the field is given twice",
	} {
		if _, err := read(broken, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestObservedAtDefaultsToTheFilesTime(t *testing.T) {
	written := time.Date(2025, 5, 6, 7, 8, 9, 0, time.UTC)
	files := fstest.MapFS{"t": {Data: []byte(`{"version": 1}`), ModTime: written}}
	if got := placementtest.Judge(t, Kind(), conformance.Target{Files: files, Path: "t"}).System.ObservedAt; !got.Equal(written) {
		t.Errorf("got %v", got)
	}
}

// FuzzFile checks that whatever is accepted can be judged and put into words.
func FuzzFile(f *testing.F) {
	for _, name := range []string{"sample.json", "sample.yaml"} {
		f.Add(sample(f, name))
		f.Add(strings.ReplaceAll(sample(f, name), "31]", "99]"))
	}
	f.Add("version: 1\nzones:\n- constraints: &a [*a]\n")
	f.Fuzz(func(t *testing.T, text string) {
		_, sys, err := load(t, "t", text)
		if err != nil {
			return
		}
		r := report.Make(sys, report.Declared{})
		for _, o := range r.Objects {
			if advice := r.Advise(o, verdict.Requested, verdict.Bounded); advice.Outlook != o.Outlook() || (advice.Problem == "") != (o.Outlook() == verdict.OK) {
				t.Errorf("%v is %s, and the advice is %+v", o.Name, o.Outlook(), advice)
			}
		}
	})
}
