package clitest

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

func TestProgressShowsWhatIsAwaitedUntilInterrupted(t *testing.T) {
	s := newShell(t, "TERM=xterm")
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	s.must(err)
	defer func() { _ = silent.Close() }()
	s.write("prod.yaml", topology)
	s.write("init.sql", fmt.Sprintf(`CREATE TOPOLOGY prod FROM FILE 'prod.yaml';
		CREATE CONNECTION pg TO POSTGRES (HOST '127.0.0.1', PORT %d, USER 'u', DATABASE 'd');
		CREATE SOURCE a_source_with_a_long_name FROM POSTGRES CONNECTION pg FOR ALL TABLES`, silent.Addr().(*net.TCPAddr).Port))
	const columns, erase = 40, "\r\x1b[K"
	cmd := s.command("check", "--init", "init.sql")
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 10, Cols: columns})
	s.must(err)
	defer func() { _ = terminal.Close() }()

	screen := bufio.NewReader(terminal)
	for frame := ""; !strings.Contains(frame, "[##########..........] 1/2") || !strings.Contains(frame, "a_source"); {
		frame, err = screen.ReadString('\r')
		if s.must(err); len(frame)-len(erase) >= columns {
			t.Fatalf("%q would wrap", frame)
		}
	}
	_, err = terminal.WriteString("\x03")
	s.must(err)
	rest, _ := io.ReadAll(screen) // ends with an error when the program does
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 2 || !strings.HasSuffix(string(rest), erase+"plumbline: interrupted\r\n") {
		t.Errorf("%v after %q", cmd.ProcessState, rest)
	}
}

func TestBashCompletes(t *testing.T) {
	s := newShell(t)
	s.write("completion.bash", s.exits(0, "completion", "bash").stdout)
	// The first function stands in for that of the package bash-completion, which splits the line.
	bash := exec.CommandContext(t.Context(), "bash", "-c", `
		_get_comp_words_by_ref() { words=("${COMP_WORDS[@]}") cword=$COMP_CWORD cur=${COMP_WORDS[COMP_CWORD]}; }
		source completion.bash
		offer() { COMP_WORDS=(plumbline "$@") COMP_CWORD=$# COMP_TYPE=37; __start_plumbline 2>/dev/null; echo "${COMPREPLY[@]}"; }
		offer che; offer check --update; offer sql --format ''`)
	bash.Dir, bash.Env = s.dir, s.with("PATH="+filepath.Dir(testserver.PlumblineBinary(t))+":/usr/bin:/bin").env
	out, err := bash.Output()
	s.must(err)
	outcome{T: t, stdout: string(out)}.prints("check\n--update-baseline\ntable csv json\n")
}

func TestSIGTERMDuringInitIsACleanStop(t *testing.T) {
	s := newShell(t)
	s.write("init.sql", "ALTER SYSTEM SET source_check_concurrency = 2; SELECT pg_sleep(3600)")
	cmd := s.command("serve", "--listen", "127.0.0.1:0", "--http", "off", "--init", "init.sql")
	stderr, err := cmd.StderrPipe()
	s.must(err)
	s.must(cmd.Start())
	var last string
	for log := bufio.NewScanner(stderr); log.Scan(); {
		if last = log.Text(); strings.Contains(last, "msg=parameter") {
			s.must(cmd.Process.Signal(syscall.SIGTERM))
		}
	}
	if err := cmd.Wait(); err != nil || !strings.HasSuffix(last, "msg=stopping") {
		t.Errorf("%v after %q", err, last)
	}
}
