package servetest

import (
	"io"
	"net"
	"sync"
	"testing"
)

// A relay passes connections on to an upstream, and can stand for an outage of it.
type relay struct {
	port int

	mu   sync.Mutex
	down bool
	open map[net.Conn]bool
}

func startRelay(t *testing.T, upstream string) *relay {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	r := &relay{port: listener.Addr().(*net.TCPAddr).Port, open: map[net.Conn]bool{}}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go r.pass(client, upstream)
		}
	}()
	return r
}

// setDown cuts every connection, and every later one until it is called with false.
func (r *relay) setDown(down bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.down = down; down {
		for conn := range r.open {
			_ = conn.Close()
		}
		clear(r.open)
	}
}

func (r *relay) admit(client net.Conn) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.open[client] = true
	return !r.down
}

func (r *relay) pass(client net.Conn, upstream string) {
	defer func() { _ = client.Close() }()
	if !r.admit(client) {
		return
	}
	server, err := net.Dial("tcp", upstream)
	if err != nil {
		return
	}
	defer func() { _ = server.Close() }()
	go func() {
		_, _ = io.Copy(client, server)
		_ = client.Close()
	}()
	_, _ = io.Copy(server, client)
}
