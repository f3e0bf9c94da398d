package testserver

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"
)

// A Browser is a headless Chromium, driven over the WebDriver protocol. Any failure of a method ends its test.
type Browser struct {
	t testing.TB
	// session is the address under which its commands are.
	session string
}

// StartBrowser starts one that ends with the test. It needs chromium and chromedriver on PATH.
func StartBrowser(t testing.TB) *Browser {
	t.Helper()
	chromium, driver := onPath(t, "chromium", "chromium-browser"), onPath(t, "chromedriver")
	d, err := newDaemon(nil, syscall.SIGKILL)
	must(t, err)
	d.discardAfter(t, "ChromeDriver")
	base := "http://" + address(d.port)
	d.argv = []string{driver, "--port=" + strconv.Itoa(d.port)}
	d.ready = func(ctx context.Context) error {
		_, err := webDriver(ctx, http.MethodGet, base+"/status", "")
		return err
	}
	must(t, d.start())

	// With a pipe for its commands, Chromium ends when the driver does.
	args := []string{"--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
		"--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage", "--hide-scrollbars",
		"--user-data-dir=" + d.path("profile")}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	b := &Browser{t: t, session: base + "/session"}
	b.session += "/" + decoded[struct{ SessionID string }](b, b.post("", `{"capabilities": {"alwaysMatch": {
		"goog:chromeOptions": {"binary": `+quoted(chromium)+`, "args": `+quoted(args)+`}, "goog:loggingPrefs": {"browser": "WARNING"}}}}`)).SessionID
	t.Cleanup(func() { b.send(http.MethodDelete, "", "") })
	return b
}

func onPath(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Unavailable(t, names[0], "run `bash "+serversScript+" install chromium`")
	return ""
}

// Open returns when the page has loaded.
func (b *Browser) Open(url string) { b.post("/url", `{"url": `+quoted(url)+`}`) }

// Click clicks the first element that an XPath finds.
func (b *Browser) Click(xpath string) { b.post(b.element(xpath)+"/click", "{}") }

// Follow is Click for an element that leads to another page. It returns when that has loaded.
func (b *Browser) Follow(xpath string) {
	b.Evaluate("window.left = true")
	b.Click(xpath)
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for b.Evaluate("!window.left && document.readyState") != "complete" {
		must(b.t, ctx.Err())
	}
}

// Type types into the first element that an XPath finds.
func (b *Browser) Type(xpath, text string) {
	b.post(b.element(xpath)+"/value", `{"text": `+quoted(text)+`}`)
}

// Evaluate returns a JavaScript expression's value as a string. The page's own policy does not apply to it.
func (b *Browser) Evaluate(expression string) string {
	return decoded[string](b, b.post("/execute/sync", `{"args": [], "script": `+quoted("return String("+expression+")")+`}`))
}

// Emulate sets the size of the page, and the colour scheme that the user prefers: light or dark.
func (b *Browser) Emulate(width, height int, scheme string) {
	b.post("/goog/cdp/execute", fmt.Sprintf(`{"cmd": "Emulation.setDeviceMetricsOverride",
		"params": {"width": %d, "height": %d, "deviceScaleFactor": 1, "mobile": false}}`, width, height))
	b.post("/goog/cdp/execute", `{"cmd": "Emulation.setEmulatedMedia",
		"params": {"features": [{"name": "prefers-color-scheme", "value": `+quoted(scheme)+`}]}}`)
}

// Screenshot returns a PNG.
func (b *Browser) Screenshot() []byte {
	return decoded[[]byte](b, b.send(http.MethodGet, "/screenshot", ""))
}

// Complaints returns the warnings and errors logged since the last call, such as failed loads and breaches of policy.
func (b *Browser) Complaints() (messages []string) {
	for _, entry := range decoded[[]struct{ Message string }](b, b.post("/se/log", `{"type": "browser"}`)) {
		messages = append(messages, entry.Message)
	}
	return messages
}

func (b *Browser) element(xpath string) string {
	const idKey = "element-6066-11e4-a52e-4f735466cecf" // fixed by the standard
	return "/element/" + decoded[map[string]string](b, b.post("/element", `{"using": "xpath", "value": `+quoted(xpath)+`}`))[idKey]
}

func (b *Browser) post(path, body string) json.RawMessage { return b.send(http.MethodPost, path, body) }

func (b *Browser) send(method, path, body string) json.RawMessage {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	value, err := webDriver(ctx, method, b.session+path, body)
	must(b.t, err)
	return value
}

func webDriver(ctx context.Context, method, url, body string) (json.RawMessage, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewBufferString(body))
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	var reply struct{ Value json.RawMessage }
	if json.Unmarshal(text, &reply) != nil || response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s %s %s: %.400s", method, url, body, text)
	}
	return reply.Value, nil
}

func decoded[T any](b *Browser, text json.RawMessage) (value T) {
	must(b.t, json.Unmarshal(text, &value))
	return value
}

func quoted[T string | []string](value T) string {
	text, _ := json.Marshal(value) // never fails on strings
	return string(text)
}
