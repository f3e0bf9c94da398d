package clitest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

func TestBackupAndRestore(t *testing.T) {
	s := newShell(t)
	db, connection := s.newShop()
	password := strings.TrimPrefix(s.env[len(s.env)-1], "PLUMBLINE_SECRET_PW=")
	data := s.path(strings.Repeat("too long for a socket's address ", 4))
	server := testserver.StartPlumbline(t, testserver.PlumblineOptions{DataDir: data})
	server.Exec(t, strings.Replace(connection, "FROM ENV 'PLUMBLINE_SECRET_PW'", "AS '"+password+"'", 1)+shop)
	keyFile := filepath.Join(data, "secrets.key")
	key, err := os.ReadFile(keyFile)
	s.must(err)

	s.exits(0, "backup", "--data-dir", data, "running.backup").mentions("Wrote and verified running.backup")
	if saved := s.read("running.backup"); strings.Contains(saved, password) || strings.Contains(saved, strings.TrimSpace(string(key))) {
		t.Error("the backup holds the secret or its key")
	}
	s.write("notes.txt", "mine")
	s.exits(2, "backup", "--data-dir", data, "notes.txt").complains("is not a backup")
	s.exits(2, "backup", "--data-dir", data, keyFile).complains("is in the data folder")
	server.Exec(t, "CREATE CLUSTER later")
	server.Kill(t) // which leaves its socket behind
	s.with("PLUMBLINE_DATA_DIR="+data).exits(0, "backup", "stopped.backup")

	s.write("other.key", strings.Repeat("ab", 32))
	s.write("short.backup", s.read("running.backup")[:3*os.Getpagesize()])
	s.exits(2, "restore", "running.backup").complains("the backup holds secrets, and not their key")
	s.exits(2, "restore", "running.backup", "--key-file", "other.key").complains(`the key does not open secret "pw"`)
	s.exits(2, "restore", "short.backup", "--key-file", keyFile).complains("is damaged")
	s.exits(2, "restore", "running.backup", "--data-dir", data).complains("already has a catalog")
	if _, err := os.Stat(s.path("plumbline-data")); err == nil || s.read("notes.txt") != "mine" {
		t.Error("a command that was refused wrote something")
	}

	db.Exec(t, "ALTER TABLE orders DROP note")
	inEnvironment := "PLUMBLINE_ENCRYPTION_KEY=" + string(key)
	s.exits(0, "restore", "running.backup", "--data-dir", "running", "--key-file", keyFile)
	s.with(inEnvironment).exits(0, "restore", "stopped.backup", "--data-dir", "stopped")
	for want, options := range map[string]testserver.PlumblineOptions{
		"default":       {DataDir: s.path("running")},
		"default,later": {DataDir: s.path("stopped"), Env: []string{inEnvironment}},
	} {
		restored := testserver.StartPlumbline(t, options)
		restored.Exec(t, "ALTER SOURCE shop CHECK SCHEMA")
		var clusters, change string
		s.must(restored.Connect(t).QueryRow(t.Context(),
			"SELECT (SELECT string_agg(name, ',' ORDER BY name) FROM mz_clusters), kind FROM mz_source_schema_changes").Scan(&clusters, &change))
		if clusters != want || change != "column_dropped" {
			t.Errorf("%s has the clusters %s and the change %s", options.DataDir, clusters, change)
		}
	}
}
