package testserver

import (
	"errors"
	"math/rand/v2"
	"net"
	"strconv"
	"testing"
)

// Ports come from below the kernel's ephemeral range, so that no outgoing
// connection takes one while its server is stopped.
const firstPort, portCount = 15000, 15000

// reservePort finds a free TCP port. Holding the UDP port of the same number
// keeps every other test process from choosing it.
func reservePort() (port int, reservation net.PacketConn, err error) {
	for range 200 {
		port = firstPort + rand.IntN(portCount)
		if reservation, err = net.ListenPacket("udp", address(port)); err != nil {
			continue
		}
		var listener net.Listener
		if listener, err = net.Listen("tcp", address(port)); err == nil {
			return port, reservation, listener.Close()
		}
		_ = reservation.Close()
	}
	return 0, nil, errors.Join(errors.New("found no free loopback port"), err)
}

// FreePort returns a loopback port on which nothing listens, and which no
// other test is given until this one ends.
func FreePort(t testing.TB) int {
	t.Helper()
	port, reservation, err := reservePort()
	must(t, err)
	t.Cleanup(func() { _ = reservation.Close() })
	return port
}

func address(port int) string {
	return net.JoinHostPort(Host, strconv.Itoa(port))
}
