package testserver

import (
	"io"
	"os/exec"
	"syscall"
)

// A watchdog is a shell that cleans up if the test process ends, even by
// SIGKILL or a panic, without having dismissed it.
type watchdog struct {
	shell *exec.Cmd
	pipe  io.WriteCloser
}

func startWatchdog(script string, args ...string) (*watchdog, error) {
	shell := exec.Command("sh", append([]string{"-c", "read dismissed || { " + script + "; }", "watchdog"}, args...)...)
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of Ctrl-C's reach
	pipe, err := shell.StdinPipe()
	if err != nil {
		return nil, err
	}
	return &watchdog{shell: shell, pipe: pipe}, shell.Start()
}

func (w *watchdog) dismiss() {
	// Either call fails only if the shell is gone already.
	_, _ = io.WriteString(w.pipe, "\n")
	_ = w.shell.Wait()
}
