package testserver

import (
	"io"
	"net/http"
	"testing"
	"time"
)

// A Reply is a whole HTTP response.
type Reply struct {
	Status int
	Header http.Header
	Body   string
}

// Get fetches a URL, whose user and password go as Basic authentication.
func Get(t testing.TB, url string) Reply {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	must(t, err)
	return Fetch(t, http.DefaultClient, request)
}

// Fetch sends a request, and ends the test if no response comes.
func Fetch(t testing.TB, client *http.Client, request *http.Request) Reply {
	t.Helper()
	response, err := client.Do(request)
	must(t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	return Reply{response.StatusCode, response.Header, string(body)}
}

// Await ends the test unless the condition comes to hold.
func Await(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
