package pgwire

import (
	"crypto/tls"
	"strings"
	"time"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
)

// What a start-up packet may begin with, besides a protocol version.
const (
	cancelRequest = 1234<<16 | 5678
	sslRequest    = 1234<<16 | 5679
	gssRequest    = 1234<<16 | 5680

	protocolVersion = 3 << 16
)

var errAuthTimeout = fatal(sqlerr.QueryCanceled, "canceling authentication due to timeout")

// handshake takes a new connection through encryption and authentication, and reports whether a session is to follow.
func (c *Conn) handshake() (proceed bool, err error) {
	timer := time.AfterFunc(c.server.config.AuthTimeout, func() { c.Terminate(errAuthTimeout) })
	defer timer.Stop()

	for asked := map[uint32]bool{}; ; {
		packet, err := c.readBody(0, maxHandshakeMessage)
		if err != nil {
			return false, err
		}
		if len(packet) < 4 {
			return false, violation("invalid length of startup packet")
		}
		switch code, rest := byteOrder.Uint32(packet), packet[4:]; code {
		case cancelRequest:
			if len(rest) == 8 {
				c.server.cancel(byteOrder.Uint32(rest), rest[4:])
			}
			return false, nil
		case sslRequest, gssRequest:
			if asked[code] || len(rest) > 0 || c.stream != c.socket {
				return false, violation("invalid encryption request")
			}
			asked[code] = true
			if err := c.negotiateEncryption(code); err != nil {
				return false, err
			}
		default:
			if err = c.acceptStartup(code, rest); err == nil {
				err = c.authenticate()
			}
			return err == nil, err
		}
	}
}

func (c *Conn) negotiateEncryption(request uint32) error {
	if request != sslRequest || c.server.config.TLS == nil {
		c.out = append(c.out, 'N')
		return nil
	}
	if len(c.in.unread()) > 0 { // someone in the middle may have put it there
		return violation("received unencrypted data after SSL request")
	}
	c.out = append(c.out, 'S')
	if err := c.flush(); err != nil {
		return err
	}
	if _, err := c.beginRead(); err != nil {
		return errDisconnected
	}
	secured := tls.Server(c.socket, c.server.config.TLS)
	err := secured.Handshake()
	c.endRead()
	if err != nil {
		c.server.config.Logger.Info("TLS handshake failed", "client", c.RemoteAddr().String(), "error", err)
		return errDisconnected
	}
	c.stream, c.in.source = secured, secured
	return nil
}

// acceptStartup reads the client's parameters, and talks a newer client down to version 3.0.
func (c *Conn) acceptStartup(version uint32, body []byte) error {
	if version>>16 != protocolVersion>>16 {
		return fatal(sqlerr.FeatureNotSupported, "unsupported frontend protocol %d.%d: server supports 3.0 to 3.0",
			version>>16, version&0xffff)
	}
	c.parameters = map[string]string{}
	var extensions []string
	f := fields{rest: body}
	for name := string(f.text()); name != ""; name = string(f.text()) {
		if value := string(f.text()); strings.HasPrefix(name, "_pq_.") {
			extensions = append(extensions, name)
		} else {
			c.parameters[name] = value
		}
	}
	if !f.complete() {
		return violation("invalid startup packet layout: expected terminator as last byte")
	}
	if version != protocolVersion || len(extensions) > 0 {
		c.sendProtocolVersion(extensions)
	}
	if c.User() == "" {
		return fatal(sqlerr.InvalidAuthorization, "no user name specified in startup packet")
	}
	return nil
}

func (c *Conn) sendProtocolVersion(unknownExtensions []string) {
	out := c.beginMessage('v')
	out = byteOrder.AppendUint32(out, protocolVersion)
	out = byteOrder.AppendUint32(out, uint32(len(unknownExtensions)))
	for _, name := range unknownExtensions {
		out = append(append(out, name...), 0)
	}
	_ = c.finishMessage(out)
}
