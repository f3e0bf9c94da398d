package testserver

import (
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
)

// PlumblineBinary returns the path of the plumbline program, built from this
// checkout, with the race detector if the test has it.
func PlumblineBinary(t testing.TB) string {
	t.Helper()
	binary, err := buildPlumbline()
	must(t, err)
	return binary
}

// buildPlumbline keeps the program in the cache, where go build links it again
// only if the source has changed.
var buildPlumbline = sync.OnceValues(func() (binary string, err error) {
	root, err := moduleRoot()
	if err != nil {
		return "", err
	}
	if err := dependOnSource(root); err != nil {
		return "", err
	}
	race := RaceFlag()
	err = withCacheEntry("build", root+race, func(folder string) error {
		binary = filepath.Join(folder, "plumbline")
		build := exec.Command("go", "build", race, "-buildvcs=false", "-ldflags=-s", "-o", binary, "./cmd/plumbline")
		build.Dir = root
		if out, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("build plumbline: %w\n%s", err, out)
		}
		return nil
	})
	return binary, err
})

// dependOnSource lists the module's folders. go test notes what a test opens,
// and would otherwise replay a cached pass after the server's source changed.
func dependOnSource(root string) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return err
	})
}

// DependOnSource is for a test that builds a program of its own from this checkout.
func DependOnSource(t testing.TB) {
	t.Helper()
	root, err := moduleRoot()
	must(t, err)
	must(t, dependOnSource(root))
}

// RaceFlag makes a go command use the race detector if the test does, and so find its packages in the build cache.
func RaceFlag() string { return fmt.Sprint("-race=", raceDetectorIsOn()) }

func raceDetectorIsOn() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
