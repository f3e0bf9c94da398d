package drifttest

import (
	"bytes"
	"io"
	"net"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/plumbline-db/plumbline/internal/testserver"
)

// A gate stands between Plumbline and PostgreSQL. While it is shut, checks hang; the replication stream always flows.
type gate struct {
	shut sync.RWMutex
	// waiting counts the checks that it holds.
	waiting atomic.Int64
}

func (p *pair) newGate() *gate {
	listener, err := net.Listen("tcp", net.JoinHostPort(testserver.Host, "0"))
	p.must(err)
	p.Cleanup(func() { _ = listener.Close() })
	g := &gate{}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go g.relay(client, net.JoinHostPort(testserver.Host, strconv.Itoa(p.db.Server.Port)))
		}
	}()
	p.connectThrough(listener.Addr().(*net.TCPAddr).Port)
	return g
}

func (g *gate) relay(client net.Conn, address string) {
	defer func() { _ = client.Close() }()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer func() { _ = server.Close() }()
	go func() {
		_, _ = io.Copy(client, server)
		_ = client.Close()
	}()
	buffer, isStream := make([]byte, 1<<16), false
	for {
		n, err := client.Read(buffer)
		if err != nil {
			return
		}
		if isStream = isStream || bytes.Contains(buffer[:n], []byte("replication\x00database")); !isStream {
			g.pass()
		}
		if _, err := server.Write(buffer[:n]); err != nil {
			return
		}
	}
}

func (g *gate) pass() {
	g.waiting.Add(1)
	g.shut.RLock()
	defer g.shut.RUnlock()
	g.waiting.Add(-1)
}

// close holds checks until the returned function is called.
func (g *gate) close() (open func()) {
	g.shut.Lock()
	return sync.OnceFunc(g.shut.Unlock)
}

func (p *pair) awaitCheckAt(g *gate) {
	p.Helper()
	for deadline := time.Now().Add(time.Minute); g.waiting.Load() == 0; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatal("no check came")
		}
	}
}
