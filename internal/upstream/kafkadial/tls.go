package kafkadial

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
)

// errNoHandshake is no timeout to franz-go, which would otherwise keep retrying until the cause is lost.
var errNoHandshake = errors.New("the broker did not answer the TLS handshake")

// dialTLS tells a broker that cannot be reached from one in plain text, which can take the handshake for the start of a
// long request and wait for the rest.
func dialTLS(config *tls.Config) func(ctx context.Context, network, address string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		socket, err := (&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		named := config.Clone()
		named.ServerName, _, _ = net.SplitHostPort(address) // it has just been dialled
		conn := tls.Client(socket, named)
		limited, cancel := context.WithTimeout(ctx, dialTimeout)
		defer cancel()
		if err = conn.HandshakeContext(limited); err == nil {
			return conn, nil
		}
		_ = socket.Close()
		if limited.Err() != nil && ctx.Err() == nil {
			return nil, errNoHandshake
		}
		return nil, err
	}
}
