package testserver

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// A scratchFolder is removed when the test process ends. Unlike t.TempDir it
// outlives a test, is short enough for a socket, and other users can enter it.
type scratchFolder struct {
	path    string
	janitor *watchdog // kept reachable: collecting it would close its pipe early
}

var scratchRoot = sync.OnceValues(func() (root scratchFolder, err error) {
	if root.path, err = os.MkdirTemp("", "plumbline-test-"); err != nil {
		return root, err
	}
	// The pause lets the servers die first.
	if root.janitor, err = startWatchdog(`sleep 2; rm -rf "$1"`, root.path); err != nil {
		return root, err
	}
	return root, os.Chmod(root.path, 0o755)
})

// newFolder makes a scratch folder that belongs to owner.
func newFolder(owner *syscall.Credential) (string, error) {
	root, err := scratchRoot()
	if err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp(root.path, "")
	if err != nil {
		return "", err
	}
	return folder, giveTo(owner, folder)
}

// giveTo changes a file's owner. A nil owner is the current user.
func giveTo(owner *syscall.Credential, path string) error {
	if owner == nil {
		return nil
	}
	return os.Chown(path, int(owner.Uid), int(owner.Gid))
}

var cacheRoot = sync.OnceValues(func() (string, error) {
	root, err := moduleRoot()
	if err != nil {
		return "", err
	}
	out, err := exec.Command("bash", filepath.Join(root, serversScript), "cache").Output()
	if err != nil {
		return "", fmt.Errorf("make the cache folder (PLUMBLINE_TEST_CACHE names another): %w", err)
	}
	return strings.TrimSpace(string(out)), nil
})

// withCacheEntry calls use with the path that the cache keeps for key. No
// other process uses that entry meanwhile.
func withCacheEntry(kind, key string, use func(path string) error) error {
	root, err := cacheRoot()
	if err != nil {
		return err
	}
	digest := sha256.Sum256([]byte(key))
	path := filepath.Join(root, fmt.Sprintf("%s-%x", kind, digest[:8]))
	lock, err := os.Create(path + ".lock")
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	return use(path)
}

// initialiseCached fills the data folder by calling initialise, or, much
// faster, by copying what an earlier call made with this server and recipe.
func initialiseCached(server string, recipe []string, data string, initialise func() error) error {
	program, err := os.Stat(server)
	if err != nil {
		return err
	}
	key := fmt.Sprint(server, program.ModTime().Unix(), os.Geteuid(), recipe)
	return withCacheEntry("data", key, func(template string) error {
		if _, err := os.Stat(template); err == nil {
			return runProgram(nil, "cp", "-Rp", template, data)
		}
		if err := initialise(); err != nil {
			return err
		}
		partial := template + ".partial"
		if err := os.RemoveAll(partial); err != nil {
			return err
		}
		if err := runProgram(nil, "cp", "-Rp", data, partial); err != nil {
			return err
		}
		return os.Rename(partial, template)
	})
}
