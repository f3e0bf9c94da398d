package terminal

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	redrawInterval = 100 * time.Millisecond
	eraseLine      = "\r\x1b[K"
	barCells       = 20
)

// A Progress is one line that says how much is done and what is being waited for. It is safe for concurrent use.
type Progress struct {
	mu          sync.Mutex
	done, total int
	running     []string

	stop    chan struct{}
	drawing sync.WaitGroup
}

// StartProgress draws on out until Stop, if out is a terminal that can erase a line. Otherwise it writes nothing.
func StartProgress(out io.Writer) *Progress {
	p := &Progress{stop: make(chan struct{})}
	if file, isFile := out.(*os.File); isFile && Is(out) && os.Getenv("TERM") != "dumb" {
		p.drawing.Go(func() { p.draw(file) })
	}
	return p
}

// Expect says how many steps there are.
func (p *Progress) Expect(total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.total = total
}

// Begin shows a step as running until end is called.
func (p *Progress) Begin(name string) (end func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.running = append(p.running, name)
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		i := slices.Index(p.running, name)
		p.running, p.done = slices.Delete(p.running, i, i+1), p.done+1
	}
}

// Stop returns once the line is erased.
func (p *Progress) Stop() {
	close(p.stop)
	p.drawing.Wait()
}

func (p *Progress) draw(out *os.File) {
	defer fmt.Fprint(out, eraseLine)
	for began := time.Now(); ; {
		cells, _, err := term.GetSize(int(out.Fd()))
		if err != nil || cells == 0 {
			cells = 80
		}
		fmt.Fprint(out, eraseLine+p.line(time.Since(began), cells-1)) // a line that wraps could not be erased
		select {
		case <-p.stop:
			return
		case <-time.After(redrawInterval):
		}
	}
}

func (p *Progress) line(elapsed time.Duration, cells int) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	filled := barCells * p.done / max(p.total, 1)
	line := Line(fmt.Sprintf("[%s%s] %d/%d %s %s", strings.Repeat("#", filled), strings.Repeat(".", barCells-filled),
		p.done, p.total, elapsed.Truncate(time.Second), strings.Join(p.running, ", ")))
	for i, r := range line {
		if cells -= Width(string(r)); cells < 0 {
			return line[:i]
		}
	}
	return line
}
