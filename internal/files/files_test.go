package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestFolder(t *testing.T) {
	top := t.TempDir()
	in := func(name string) string { return filepath.Join(top, "files", name) }
	err := errors.Join(
		os.MkdirAll(in("data/sub"), 0o700),
		os.WriteFile(filepath.Join(top, "outside"), nil, 0o600),
		os.WriteFile(in("ok"), []byte("text"), 0o600),
		os.WriteFile(in("data/key"), nil, 0o600),
		os.WriteFile(in("data/sub/deep"), nil, 0o600),
		os.Symlink("ok", in("link")),
		os.Symlink("../outside", in("out")),
		os.Symlink("data/key", in("soft")),
		os.Link(in("data/key"), in("hard")),
		syscall.Mkfifo(in("pipe"), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	folder, err := NewFolder(in(""), in("data"))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"ok", "./ok", "link", in("ok")} {
		if text, err := fs.ReadFile(folder, name); err != nil || string(text) != "text" {
			t.Errorf("%s: %q, %v", name, text, err)
		}
	}
	for name, want := range map[string]error{
		"../outside": errOutside, filepath.Join(top, "outside"): errOutside, "absent": fs.ErrNotExist, "pipe": errNotRegular,
		"data/key": errDataFolder, "data/sub/deep": errDataFolder, "soft": errDataFolder, "hard": errDataFolder,
	} {
		if _, err := folder.Open(name); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
	if _, err := folder.Open("out"); err == nil {
		t.Error("followed a link out of the folder")
	}
}
