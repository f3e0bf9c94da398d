package demo_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/plumbline-db/plumbline/cmd/plumbline/app"
	"github.com/plumbline-db/plumbline/internal/testserver"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// writes passes on each write whole.
type writes chan string

func (w writes) Write(text []byte) (int, error) {
	w <- string(text)
	return len(text), nil
}

func expectAll(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("nothing matches %q in:\n%s", pattern, text)
		}
	}
}

// privateTemp returns the folder in which the demo makes its own, and fails the test if anything is left there.
func privateTemp(t *testing.T) string {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	t.Cleanup(func() {
		if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
			t.Errorf("left behind: %v, %v", left, err)
		}
	})
	return folder
}

func TestTheDemoDoesWhatItPrints(t *testing.T) {
	folder := privateTemp(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	out, ended := make(writes, 1), make(chan int, 1)
	var complaints strings.Builder
	go func() {
		ended <- app.Run(ctx, app.Builtin(), []string{"demo", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"}, out, &complaints)
	}()
	var greeting string
	select {
	case greeting = <-out:
	case code := <-ended:
		t.Fatalf("exit code %d: %s", code, &complaints)
	}
	expectAll(t, greeting, "stand-ins", `orders +breaking +orders-value: column_dropped coupon`, `orders +wait`, `ledger +never`,
		`etl +rules\[0\] +max_batch_rows = 50000`, `etl.big +rules\[1\] +enable_spill = true`, regexp.QuoteMeta(folder))

	psql := regexp.MustCompile(`psql -h (\S+) -p (\d+) -U (\w+)\n +(http://\S+)`).FindStringSubmatch(greeting)
	queries := regexp.MustCompile(`SELECT .*;`).FindAllString(greeting, -1)
	if psql == nil || len(queries) != 3 {
		t.Fatalf("want a psql line, an address and three queries:\n%s", greeting)
	}
	conn, err := pgconn.Connect(ctx, fmt.Sprintf("host=%s port=%s user=%s", psql[1], psql[2], psql[3]))
	must(t, err)
	for i, want := range [][]string{
		{`\[orders type_changed total int double breaking\]`},
		{`\[orders 48 wait wait\]`, `\[ledger 6 never never\]`, `\[invoices 8 never ok\]`},
		{`\[etl  source_check_interval 00:00:05 features \]`, `\[etl big enable_spill true rule rules\[1\]\]`},
	} {
		results, err := conn.Exec(ctx, queries[i]).ReadAll()
		must(t, err)
		expectAll(t, fmt.Sprintf("%s", results[0].Rows), want...)
	}
	must(t, conn.Close(ctx))
	expectAll(t, testserver.Get(t, psql[4]).Body, `<strong>2</strong> Outdated sources`, `shop.public.ledger`)

	stop()
	if code := <-ended; code != 0 || complaints.Len() > 0 {
		t.Errorf("exit code %d: %s", code, &complaints)
	}
}

func TestATakenPortIsAnErrorThatLeavesNothing(t *testing.T) {
	privateTemp(t)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer func() { must(t, taken.Close()) }()
	var out strings.Builder
	if code := app.Run(t.Context(), app.Builtin(), []string{"demo", "--listen", taken.Addr().String(), "--http", "off"}, &out, &out); code != 2 {
		t.Errorf("exit code %d", code)
	}
	expectAll(t, out.String(), "--listen: .*in use; stop what listens there")
}

func TestClosingTheTerminalLeavesNothing(t *testing.T) {
	demo := exec.CommandContext(t.Context(), testserver.PlumblineBinary(t), "demo", "--listen", "127.0.0.1:0", "--http", "off")
	privateTemp(t)
	out, err := demo.StdoutPipe()
	must(t, err)
	must(t, demo.Start())
	_, err = out.Read(make([]byte, 1))
	must(t, err)
	must(t, demo.Process.Signal(syscall.SIGHUP))
	must(t, demo.Wait())
}
