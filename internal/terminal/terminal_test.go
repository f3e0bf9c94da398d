package terminal

import (
	"encoding/json"
	"testing"
	"time"
)

func TestControlCharactersAreSpelledOut(t *testing.T) {
	const hostile = "a\x1b[2J\r\n\u009b\u202e\x7fé"
	if got, want := Line(hostile+"\x9b"), `a\x1b[2J\r\n\u009b\u202e\x7fé`+"\uFFFD"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	document, _ := json.Marshal(hostile)
	clean, decoded := JSON(string(document)), ""
	if err := json.Unmarshal([]byte(clean), &decoded); err != nil || decoded != hostile || Line(clean) != clean {
		t.Errorf("%q decodes to %q, %v", clean, decoded, err)
	}
}

func TestTableAlignsWideAndBrokenCells(t *testing.T) {
	got := Table([]Column{{Name: "name"}, {Name: "n", AlignRight: true}}, [][]string{{"日本語", "1"}, {"a\nb\a", "200"}})
	want := " name   |   n\n--------+-----\n 日本語 |   1\n a     +| 200\n b\\a    |\n"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestProgressFitsItsLine(t *testing.T) {
	p := &Progress{}
	p.Expect(4)
	p.Begin("done")()
	p.Begin("slow\n日本語")
	if got, want := p.line(2500*time.Millisecond, 39), `[#####...............] 1/4 2s slow\n日`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
