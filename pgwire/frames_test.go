package pgwire_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"log/slog"
	"net"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/plumbline-db/plumbline/pgwire"
)

const (
	hello      = "R S K Z:I"
	sslRequest = "\x00\x00\x00\x08\x04\xd2\x16\x2f"
	gssRequest = "\x00\x00\x00\x08\x04\xd2\x16\x30"
)

var (
	login   = packet("\x00\x03\x00\x00user\x00ann\x00\x00")
	goodbye = frame('X', "")
	syncing = frame('S', "")
	binding = frame('B', "\x00\x00\x00\x00\x00\x00\x00\x00")
)

func packet(body string) string {
	return string(binary.BigEndian.AppendUint32(nil, uint32(len(body)+4))) + body
}
func frame(kind byte, body string) string { return string([]byte{kind}) + packet(body) }
func query(text string) string            { return frame('Q', text+"\x00") }
func parse(text string) string            { return frame('P', "\x00"+text+"\x00\x00\x00") }
func execute(limit byte) string           { return frame('E', "\x00\x00\x00\x00"+string([]byte{limit})) }

func (f *fixture) dial(input string) *net.TCPConn {
	f.t.Helper()
	socket, err := net.Dial("tcp", f.address)
	must(f.t, err)
	f.t.Cleanup(func() { _ = socket.Close() })
	must(f.t, socket.SetDeadline(time.Now().Add(patience)))
	_, err = io.WriteString(socket, input)
	must(f.t, err)
	return socket.(*net.TCPConn)
}

// transcript reads messages up to one of the type last, or to the end, and lists their types.
func transcript(t testing.TB, r io.Reader, last byte) string {
	t.Helper()
	var seen []string
	for {
		var header [5]byte
		if _, err := io.ReadFull(r, header[:]); err != nil {
			if err != io.EOF {
				t.Fatalf("after %v: %v", seen, err)
			}
			break
		}
		body := make([]byte, binary.BigEndian.Uint32(header[1:])-4)
		_, err := io.ReadFull(r, body)
		must(t, err)
		entry := string(header[:1])
		switch header[0] {
		case 'E':
			entry += ":" + string(body[bytes.Index(body, []byte("\x00C"))+2:][:5])
		case 'Z':
			entry += ":" + string(body)
		}
		if seen = append(seen, entry); header[0] == last {
			break
		}
	}
	return strings.Join(seen, " ")
}

var conversations = []struct{ name, input, want string }{
	{"simple query", query("rows 2"), "T D D C Z:I"},
	{"empty query", query(""), "I Z:I"},
	{"transaction status", query("begin") + query("bad") + query("end"), "C Z:T E:42601 Z:E C Z:I"},
	{"suspended portal", parse("rows 3") + binding + execute(2) + execute(2) + syncing, "1 2 D D s D C Z:I"},
	{"describe", parse("rows 1") + frame('D', "S\x00") + binding + frame('D', "P\x00") + syncing, "1 t n 2 T Z:I"},
	{"close", parse("") + frame('C', "S\x00") + binding + syncing, "1 3 E:26000 Z:I"},
	{"error skips to sync", parse("bad") + binding + execute(0) + parse("") + query("rows 1") + syncing + query(""), "1 2 E:42601 Z:I I Z:I"},
	{"panic", query("panic") + query("rows 0"), "E:XX000 Z:I T C Z:I"},
	{"function call", frame('F', "\x00"), "E:0A000 Z:I"},
	{"unknown format code", parse("") + frame('B', "\x00\x00\x00\x00\x00\x00\x00\x01\x00\x02") + syncing, "1 E:22023 Z:I"},
	{"too many format codes", parse("") + frame('B', "\x00\x00\x00\x02\x00\x00\x00\x00\x00\x00\x00\x00") + syncing, "1 E:08P01 Z:I"},
	{"copy in", query("copyin") + frame('d', "a") + syncing + frame('d', "") + frame('c', ""), "G C Z:I"},
	{"copy in fails", query("copyin") + frame('f', "no\x00") + frame('d', "late") + frame('c', ""), "G E:57014 Z:I"},
	{"query during copy in", query("copyin") + query(""), "G E:08P01"},
	{"unknown type", "?" + packet(""), "E:08P01"},
	{"length below four", "Q\x00\x00\x00\x03", "E:08P01"},
	{"length over the limit", "Q\x01\x00\x00\x05", "E:08P01"},
	{"negative length", "Q\xff\xff\xff\xff", "E:08P01"},
	{"query with no body", frame('Q', ""), "E:08P01"},
	{"query with two strings", frame('Q', "a\x00b\x00"), "E:08P01"},
	{"negative parameter length", frame('B', "\x00\x00\x00\x00\x00\x01\xff\xff\xff\xfe\x00\x00"), "E:08P01"},
	{"missing parameter types", frame('P', "\x00\x00\xff\xff"), "E:08P01"},
	{"describe of nothing", frame('D', ""), "E:08P01"},
	{"describe of an unknown kind", frame('D', "X\x00"), "E:08P01"},
	{"sync with a body", frame('S', "x"), "E:08P01"},
	{"late password", frame('p', "x\x00"), "E:08P01"},
}

func TestConversations(t *testing.T) {
	f := newFixture(t, pgwire.Config{}, nil)
	bystander := f.connect("")
	for _, c := range conversations {
		if got, want := transcript(t, f.dial(login+c.input+goodbye), 0), hello+" "+c.want; got != want {
			t.Errorf("%s: got %q, want %q", c.name, got, want)
		}
	}
	must(t, exec(t, bystander, "rows 1"))
}

func TestRefusalSurvivesTheRestOfALargeMessage(t *testing.T) {
	socket := newFixture(t, pgwire.Config{MaxMessageSize: 1000}, nil).dial(login + query(strings.Repeat("x", 200_000)))
	if got, want := transcript(t, socket, 0), hello+" E:08P01"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	_ = socket.Close()
}

func TestMessagesMayArriveInPieces(t *testing.T) {
	socket := newFixture(t, pgwire.Config{}, nil).dial("")
	for _, b := range []byte(login + parse("rows 1") + binding + execute(0) + syncing + goodbye) {
		_, err := socket.Write([]byte{b})
		must(t, err)
	}
	if got, want := transcript(t, socket, 0), hello+" 1 2 D C Z:I"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestStartup(t *testing.T) {
	f := newFixture(t, pgwire.Config{}, nil)
	for _, c := range []struct {
		name, input string
		refusals    int
		want        string
	}{
		{"encryption is declined", gssRequest + sslRequest + login + goodbye, 2, hello},
		{"asking twice", sslRequest + sslRequest, 1, "E:08P01"},
		{"protocol 3.2", packet("\x00\x03\x00\x02user\x00ann\x00\x00") + goodbye, 0, "v " + hello},
		{"an extension", packet("\x00\x03\x00\x00user\x00ann\x00_pq_.x\x00y\x00\x00") + goodbye, 0, "v " + hello},
		{"protocol 2", packet("\x00\x02\x00\x00"), 0, "E:0A000"},
		{"no user", packet("\x00\x03\x00\x00\x00"), 0, "E:28000"},
		{"no terminator", packet("\x00\x03\x00\x00user\x00ann\x00"), 0, "E:08P01"},
		{"no version", packet(""), 0, "E:08P01"},
		{"over the limit", "\x00\x00\x28\x00", 0, "E:08P01"},
		{"HTTP", "GET / HTTP/1.1\r\n\r\n", 0, "E:08P01"},
	} {
		socket := f.dial(c.input)
		answers := make([]byte, c.refusals)
		_, err := io.ReadFull(socket, answers)
		must(t, err)
		if got := transcript(t, socket, 0); got != c.want || strings.Trim(string(answers), "N") != "" {
			t.Errorf("%s: got %q and %q, want %q", c.name, answers, got, c.want)
		}
		_ = socket.Close()
	}
}

// panicCounter counts the log's reports of contained panics.
type panicCounter struct{ atomic.Int64 }

func (p *panicCounter) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte("panic while")) && !bytes.Contains(line, []byte("on purpose")) {
		p.Add(1)
	}
	return len(line), nil
}

// FuzzReader checks that whatever a client sends, the server neither panics nor hangs.
func FuzzReader(f *testing.F) {
	for _, c := range conversations {
		f.Add(login+c.input, false)
	}
	f.Add(sslRequest+login+frame('p', "SCRAM-SHA-256\x00\x00\x00\x00\x09n,,n=,r=x")+frame('p', "c=biws,r=x,p="), true)
	f.Add(login+frame('p', "SCRAM-SHA-256\x00"), true)

	var panics panicCounter
	config := pgwire.Config{Logger: slog.New(slog.NewTextHandler(&panics, &slog.HandlerOptions{Level: slog.LevelError}))}
	address := map[bool]string{false: newFixture(f, config, nil).address, true: newFixture(f, config, map[string]string{}).address}
	f.Fuzz(func(t *testing.T, input string, guarded bool) {
		socket := (&fixture{t: t, address: address[guarded]}).dial(input)
		_ = socket.CloseWrite()
		_, err := io.CopyN(io.Discard, socket, 1<<20)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			t.Error("the server hangs")
		}
		if panics.Swap(0) > 0 {
			t.Error("the server panicked")
		}
	})
}
