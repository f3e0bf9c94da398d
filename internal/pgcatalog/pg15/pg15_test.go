package pg15

import (
	"bytes"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

var rewrite = flag.Bool("rewrite", false, "write the files in data from a real server's catalog")

func TestFactsMatchPostgres(t *testing.T) {
	conn := testserver.Judge(t).NewDatabase(t).Connect(t).PgConn()
	files, err := data.ReadDir("data")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		t.Run(file.Name(), func(t *testing.T) {
			query, err := os.ReadFile("testdata/" + strings.TrimSuffix(file.Name(), ".tsv") + ".sql")
			if err != nil {
				t.Fatal(err)
			}
			var want bytes.Buffer
			if _, err := conn.CopyTo(t.Context(), &want, "COPY ("+string(query)+") TO STDOUT (HEADER)"); err != nil {
				t.Fatal(err)
			}
			path := "data/" + file.Name()
			if *rewrite {
				if err := os.WriteFile(path, want.Bytes(), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if got, _ := data.ReadFile(path); !bytes.Equal(got, want.Bytes()) {
				t.Errorf("%s differs from the server's catalog; run this test with -rewrite", path)
			}
		})
	}
}
