package doctest

import (
	"slices"
	"strings"
	"testing"
)

func TestExamples(t *testing.T) {
	names := pageNames(t)
	for name := range scenes {
		if !slices.Contains(names, name) {
			t.Errorf("there is a scene for %s, and no such page", name)
		}
	}
	for _, name := range names {
		t.Run(strings.TrimPrefix(name, "docs/"), func(t *testing.T) {
			p := readPage(t, name)
			if !slices.ContainsFunc(p.blocks, block.isSQL) {
				return
			}
			r := newReader(t)
			if prepare := scenes[name]; prepare != nil {
				prepare(r)
			}
			if err := r.follow(p); err != nil {
				t.Errorf("%s:%v\n(A block that is not to be run needs a language, such as sh, or the label in ```sql syntax.)", name, err)
			}
		})
	}
}

func TestAWrongExampleFails(t *testing.T) {
	r := newReader(t)
	r.patience = 0
	for text, want := range map[string]string{
		"```sql syntax\nDROP SOURCE name\n```":                                   "",
		"```sql\nSELECT 1, NULL; -- a remark\n--  1 |\n```":                      "",
		"```\nDROP SOURCE name;\n```":                                            "2: ERROR",
		"```sql sketch\nDROP SOURCE name;\n```":                                  "2: ERROR",
		"- Item\n  ```SQL\n  SELECT 1;\n  SELECT nothing;\n  ```":                "4: ERROR",
		"```sql\nSELECT 1\n```":                                                  "2: the last statement has no semicolon",
		"```sql\nSELECT 1;\n--  2\n```":                                          `2: got ["1"]`,
		"```sql\nVALUES (1), (2);\n--  1\n```":                                   `2: got ["1" "2"]`,
		"```sql\nSELECT 1 AS a, 2 AS b \\gx\n--  b | 1\n```":                     `2: got ["b | 2"]`,
		"```yaml a\nx\n```\n```diff a\n-y\n+z\n```":                              "5: a has no",
		"```sql\nCREATE CONNECTION k TO KAFKA (BROKER '127.0.0.1:1');\n```":      "2: the page's scene has no stand-in",
		"```sql\nCREATE CONNECTION k TO KAFKA (BROKERS ('127.0.0.1:1'));\n```":   "2: the page's scene has no stand-in",
		"```sql\nCREATE CONNECTION p TO POSTGRES (HOST localhost, PORT 1);\n```": "2: the page's scene has no stand-in",
	} {
		p, err := parsePage(text)
		must(t, err)
		got := ""
		if err := r.follow(p); err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%s\ngot %q, want %q", text, got, want)
		}
	}
}
