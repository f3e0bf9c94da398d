package testserver

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience bounds every wait. It is reached only when something is broken.
const patience = 3 * time.Minute

// A daemon is a server with a folder and a port, which it keeps when it is
// stopped and started again. It is not safe for concurrent use.
type daemon struct {
	argv  []string
	env   []string
	owner *syscall.Credential         // nil for the current user
	abort syscall.Signal              // ends the server and its children at once
	ready func(context.Context) error // nil once the server serves

	folder      string
	port        int
	reservation net.PacketConn

	process *exec.Cmd     // nil while stopped
	exited  chan struct{} // closed when process has been reaped
}

func newDaemon(owner *syscall.Credential, abort syscall.Signal) (*daemon, error) {
	folder, err := newFolder(owner)
	if err != nil {
		return nil, err
	}
	port, reservation, err := reservePort()
	return &daemon{owner: owner, abort: abort, folder: folder, port: port, reservation: reservation}, err
}

func (d *daemon) path(name string) string { return filepath.Join(d.folder, name) }

// start returns once the server serves.
func (d *daemon) start() error {
	if d.process != nil {
		return errors.New("the server is already running")
	}
	log, err := os.OpenFile(d.path("log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	process := command(d.owner, d.argv...)
	process.Env = append(process.Env, d.env...)
	process.Dir, process.Stdout, process.Stderr = d.folder, log, log
	if err := process.Start(); err != nil {
		return err
	}
	guard, err := startWatchdog(`kill -"$1" "$2"`, strconv.Itoa(int(d.abort)), strconv.Itoa(process.Process.Pid))
	if err != nil {
		return errors.Join(err, process.Process.Signal(d.abort))
	}
	exited := make(chan struct{})
	go func() {
		_ = process.Wait() // ProcessState holds the outcome
		guard.dismiss()
		close(exited)
	}()
	d.process, d.exited = process, exited
	if err := d.await(d.ready); err != nil {
		d.stop(d.abort)
		return fmt.Errorf("start %s: %w\n%s", d.argv[0], err, d.logTail())
	}
	return nil
}

// await polls the running server until condition returns nil.
func (d *daemon) await(condition func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for {
		err := condition(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-d.exited:
			return fmt.Errorf("the server ended: %s", d.process.ProcessState)
		case <-ctx.Done():
			return fmt.Errorf("gave up after %s: %w", patience, err)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// stop signals the server and waits for its end. It returns nil if the server
// was not started.
func (d *daemon) stop(signal syscall.Signal) *os.ProcessState {
	process := d.process
	if process == nil {
		return nil
	}
	d.process = nil
	_ = process.Process.Signal(signal) // fails only if it has ended already
	select {
	case <-d.exited:
	case <-time.After(patience):
		_ = process.Process.Kill()
		<-d.exited
	}
	return process.ProcessState
}

// discardAfter ends the server with the test, and shows its log if that failed.
func (d *daemon) discardAfter(t testing.TB, name string) {
	t.Cleanup(func() {
		d.stop(d.abort)
		if t.Failed() {
			t.Logf("the end of %s's log:\n%s", name, d.logTail())
		}
		if err := errors.Join(os.RemoveAll(d.folder), d.reservation.Close()); err != nil {
			t.Errorf("clean up after %s: %v", name, err)
		}
	})
}

func (d *daemon) log() string {
	text, err := os.ReadFile(d.path("log"))
	if err != nil {
		return err.Error()
	}
	return string(text)
}

func (d *daemon) logTail() string {
	lines := strings.SplitAfter(d.log(), "\n")
	return strings.Join(lines[max(0, len(lines)-60):], "")
}

// writeFile stores a private file in the server's folder.
func (d *daemon) writeFile(name, content string) error {
	if err := os.WriteFile(d.path(name), []byte(content), 0o600); err != nil {
		return err
	}
	return giveTo(d.owner, d.path(name))
}

// command prepares a program that the developer's own database and Plumbline
// settings do not reach.
func command(owner *syscall.Credential, argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = "/"
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: owner}
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "PG") && !strings.HasPrefix(variable, "MYSQL_") && !strings.HasPrefix(variable, "PLUMBLINE_") {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	return cmd
}

func runProgram(owner *syscall.Credential, argv ...string) error {
	if out, err := command(owner, argv...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", argv[0], err, out)
	}
	return nil
}
