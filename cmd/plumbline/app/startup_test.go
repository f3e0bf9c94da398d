package app_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/cmd/plumbline/app"
	"github.com/plumbline-db/plumbline/internal/secrets"
	"github.com/plumbline-db/plumbline/internal/store"
	"github.com/plumbline-db/plumbline/internal/testserver"
)

// untilReady is a server's log, and stops the server as soon as it is ready.
type untilReady struct {
	bytes.Buffer
	stop func()
}

func (w *untilReady) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte("msg=ready")) {
		w.stop()
	}
	return w.Buffer.Write(line)
}

// startAndStop runs `plumbline serve` with an --init script, and returns its exit code and all that it printed.
func startAndStop(t *testing.T, dir, script string, args ...string) (int, string) {
	t.Helper()
	init := filepath.Join(t.TempDir(), "init.sql")
	must(t, os.WriteFile(init, []byte(script), 0o600))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	out := &untilReady{stop: stop}
	args = append([]string{"serve", "--listen", "127.0.0.1:0", "--http", "off", "--data-dir", dir, "--init", init}, args...)
	return app.Run(ctx, app.Builtin(), args, out, out), out.String()
}

func wantRefusal(t *testing.T, dir, script, want string, args ...string) {
	t.Helper()
	if code, out := startAndStop(t, dir, script, args...); code != 2 || !strings.Contains(out, want) || strings.Contains(out, "hunter2") {
		t.Errorf("exit %d; want 2, %q and no secret in:\n%s", code, want, out)
	}
}

func wantStart(t *testing.T, dir, script string) {
	t.Helper()
	if code, out := startAndStop(t, dir, script); code != 0 || strings.Contains(out, "hunter2") {
		t.Fatalf("exit %d:\n%s", code, out)
	}
}

func TestSecretsRestEncryptedUnderTheirOwnKey(t *testing.T) {
	dir := t.TempDir()
	wantStart(t, dir, "CREATE SECRET pw AS 'hunter2'")
	catalogPath, keyPath := filepath.Join(dir, store.FileName), filepath.Join(dir, secrets.KeyFileName)
	stored, err := os.ReadFile(catalogPath)
	must(t, err)
	key, err := os.ReadFile(keyPath)
	must(t, err)
	if info, _ := os.Stat(keyPath); info.Mode().Perm() != 0o600 || bytes.Contains(stored, []byte("hunter2")) || bytes.Contains(stored, []byte("aHVudGVyMg")) {
		t.Errorf("the key has the mode %v, or the secret is readable", info.Mode())
	}

	must(t, os.Chmod(keyPath, 0o644))
	wantRefusal(t, dir, "", "chmod 600")
	must(t, os.Remove(keyPath))
	wantRefusal(t, dir, "", "the secrets' key is missing")
	t.Setenv(secrets.KeyVariable, strings.Repeat("00", 32))
	wantRefusal(t, dir, "", `the key does not open secret "pw"`)
	t.Setenv(secrets.KeyVariable, "hunter2")
	wantRefusal(t, dir, "", "64 hexadecimal digits")
	if now, _ := os.ReadFile(catalogPath); !bytes.Equal(now, stored) {
		t.Error("a refusal changed the catalog")
	}
	t.Setenv(secrets.KeyVariable, string(key))
	wantStart(t, dir, "")
}

func TestInitReadsFilesAsPeopleSaveThem(t *testing.T) {
	dir := t.TempDir()
	const script = "\uFEFF-- set-up\r\nCREATE OR REPLACE SECRET pw AS 'hunter2';\r\n/* é */ CREATE OR REPLACE CLUSTER etl\r\n-- the end"
	wantStart(t, dir, script)
	wantStart(t, dir, script)
	wantRefusal(t, dir, "SELECT 1;\r\n/* é */ CREATE CLUSTER etl", `init.sql:2:9: cluster "etl" already exists`)
	wantRefusal(t, dir, "\n\nCREATE SECRET s AS\n  hunter2", "init.sql:4:3: syntax error")
	wantRefusal(t, dir, "CREATE SECRET s AS 'hunter2", "init.sql:1:20: unterminated")
	wantRefusal(t, dir, "SELECT '\u00a0';\nCREATE\u00a0CLUSTER c", "line 2 has a no-break space (U+00A0)")
	wantRefusal(t, dir, "CREATE SECRET s AS ‘hunter2’", "line 1 has a curly quote (U+2018)")
	wantRefusal(t, dir, "-- old Mac\rSELECT 1;\rSELECT nothing", "init.sql:3:8: ")
	wantStart(t, dir, "\xff\xfeS\x00E\x00L\x00E\x00C\x00T\x00 \x001\x00")
	wantRefusal(t, dir, "SELECT 1;\nSELECT 'caf\xe9'", "line 2 is not text")
}

func TestAnUpstreamThatIsDownDoesNotStopTheStart(t *testing.T) {
	script := fmt.Sprintf(`
		CREATE OR REPLACE CONNECTION pg TO POSTGRES (HOST '127.0.0.1', PORT %[1]d, USER 'u', DATABASE 'd');
		CREATE OR REPLACE CONNECTION my TO MYSQL (HOST '127.0.0.1', PORT %[1]d, USER 'u');
		CREATE OR REPLACE CONNECTION k TO KAFKA (BROKER '127.0.0.1:%[1]d', SECURITY PROTOCOL PLAINTEXT);
		CREATE OR REPLACE CONNECTION csr TO CONFLUENT SCHEMA REGISTRY (URL 'http://127.0.0.1:%[1]d');
		CREATE OR REPLACE SOURCE shop FROM POSTGRES CONNECTION pg FOR TABLES (orders);
		CREATE OR REPLACE SOURCE erp FROM MYSQL CONNECTION my FOR ALL TABLES;
		CREATE OR REPLACE SOURCE clicks FROM KAFKA CONNECTION k (TOPIC 't') FORMAT AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION csr;
		ALTER SOURCE shop CHECK SCHEMA;
		CREATE OR REPLACE TOPOLOGY events FROM KAFKA CONNECTION k;
		CREATE OR REPLACE TOPOLOGY prod FROM FILE 'absent.json';
		ALTER TABLE t IN TOPOLOGY events CONFIGURE ZONE USING num_replicas = 3;
		REFRESH TOPOLOGY events`, testserver.FreePort(t))
	dir := t.TempDir()
	wantStart(t, dir, script)
	wantStart(t, dir, script)
}

func TestWithoutAPasswordOnlyLoopbackIsServed(t *testing.T) {
	for _, flag := range []string{"--listen", "--http"} {
		wantRefusal(t, t.TempDir(), "", flag+" :0 is not a loopback address", flag, ":0")
	}
}

func TestAVariableStandsForItsFlag(t *testing.T) {
	t.Setenv("PLUMBLINE_LISTEN", "overridden by the flag")
	t.Setenv("PLUMBLINE_TLS_CERT", "cert.pem")
	wantRefusal(t, t.TempDir(), "", "--tls-cert and --tls-key go together")
	t.Setenv("PLUMBLINE_PARAMETERS_INTERVAL", "often")
	wantRefusal(t, t.TempDir(), "", "PLUMBLINE_PARAMETERS_INTERVAL is not a valid duration")
}
