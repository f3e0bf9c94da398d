package mysql

import (
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/internal/upstream/limit"
)

// The limit is the process's, so this test is not parallel.
func TestAnAnswerBeyondTheLimitFailsThatCheckAlone(t *testing.T) {
	f := newFixture(t, testserver.SharedMySQL(t))
	f.exec("CREATE TABLE $db.t (id int)", "GRANT SELECT ON $db.* TO $user")
	defer limit.Reply.Store(limit.Reply.Swap(8 << 10))
	must(t, f.create())
	var labels []string
	for n := 1; n <= 200; n++ {
		labels = append(labels, "'"+strings.Repeat("x", n)+"'")
	}
	f.exec("ALTER TABLE $db.t ADD e enum(" + strings.Join(labels, ",") + ")")
	f.expectFailure("--max-upstream-reply")
	f.exec("ALTER TABLE $db.t DROP e")
	f.expect("")
}
