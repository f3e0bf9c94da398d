package bind

import (
	"flag"
	"os"
	"testing"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

var rewrite = flag.Bool("rewrite", false, "write postgres15.txt from a real server's catalog")

const listBuiltins = `
SELECT string_agg(line || E'\n', '' ORDER BY line COLLATE "C") FROM (
  SELECT 'type ' || typname FROM pg_type t WHERE typnamespace = 'pg_catalog'::regnamespace AND typrelid = 0
     AND NOT EXISTS (SELECT FROM pg_type e WHERE e.oid = t.typelem AND e.typrelid <> 0)
  UNION
  SELECT concat_ws(' ', 'operator', oprname, l.typname, r.typname)
    FROM pg_operator LEFT JOIN pg_type l ON l.oid = oprleft JOIN pg_type r ON r.oid = oprright
  UNION
  SELECT concat_ws(' ', 'function', proname, (
           SELECT string_agg(concat(typname, CASE WHEN spread THEN '...' END, CASE WHEN n > pronargs - pronargdefaults THEN '?' END), ' ' ORDER BY n)
             FROM unnest(proargtypes) WITH ORDINALITY a(id, n), LATERAL (SELECT provariadic <> 0 AND n = pronargs) v(spread), pg_type t
            WHERE t.oid = CASE WHEN spread THEN provariadic ELSE id END))
    FROM pg_proc WHERE pronamespace = 'pg_catalog'::regnamespace AND NOT 'internal'::regtype = ANY (proargtypes)
) lines(line)`

func TestListOfBuiltins(t *testing.T) {
	conn := testserver.Judge(t).NewDatabase(t).Connect(t)
	var want string
	if err := conn.QueryRow(t.Context(), listBuiltins).Scan(&want); err != nil {
		t.Fatal(err)
	}
	if *rewrite {
		if err := os.WriteFile("postgres15.txt", []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if want != builtinsOf15 {
		t.Error("postgres15.txt differs from the server's catalog; run this test with -rewrite")
	}
}
