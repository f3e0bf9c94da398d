package doctest

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const root = "../.."

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A page is a Markdown file, with its fenced blocks set apart.
type page struct {
	prose  []string
	blocks []block
}

// A block's fence gives its language and then its label, as in ```yaml prod.yaml.
type block struct {
	language, label string
	// start is the number of its first line.
	start int
	lines []string
}

func (b block) text() string { return strings.Join(b.lines, "\n") + "\n" }

// pageNames are relative to the root.
func pageNames(t *testing.T) []string {
	names, err := filepath.Glob(root + "/docs/*.md")
	must(t, err)
	for i, name := range names {
		names[i] = strings.TrimPrefix(name, root+"/")
	}
	return append(names, "README.md")
}

func readPage(t *testing.T, name string) page {
	text, err := os.ReadFile(filepath.Join(root, name))
	must(t, err)
	p, err := parsePage(string(text))
	must(t, err)
	return p
}

var fence = regexp.MustCompile("^( *)(?:```|~~~) *(\\S*) *(.*)$")

func parsePage(text string) (p page, err error) {
	var open *block
	var indent string
	for i, line := range strings.Split(text, "\n") {
		switch marks := fence.FindStringSubmatch(line); {
		case marks != nil && open == nil:
			open, indent = &block{language: marks[2], label: marks[3], start: i + 2}, marks[1]
		case marks != nil:
			p.blocks, open = append(p.blocks, *open), nil
		case open != nil:
			open.lines = append(open.lines, strings.TrimPrefix(line, indent))
		default:
			p.prose = append(p.prose, line)
		}
	}
	if open != nil {
		return p, fmt.Errorf("line %d: the block is not closed", open.start)
	}
	return p, nil
}
