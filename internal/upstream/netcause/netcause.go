// Package netcause puts network errors into words that stay the same from one attempt to the next, so that a lasting
// outage is one entry in a history and not thousands.
package netcause

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"os"
	"strings"
)

// Describe names the cause of err, without the local port or the time of day.
func Describe(err error) string {
	var lookup *net.DNSError
	var invalid x509.CertificateInvalidError
	var unverified *tls.CertificateVerificationError
	var network *net.OpError
	var call *os.SyscallError
	switch {
	case errors.As(err, &lookup):
		return "could not resolve " + lookup.Name + ": " + lookup.Err
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, os.ErrDeadlineExceeded):
		return "timed out"
	case errors.As(err, &invalid) && invalid.Reason == x509.Expired:
		return "the server's certificate has expired, or is not valid yet"
	case errors.As(err, &unverified):
		return unverified.Error()
	case errors.As(err, &call):
		return call.Err.Error()
	case errors.As(err, &network):
		return network.Err.Error()
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return "the server closed the connection"
	}
	return err.Error()
}

// IsTLS reports whether a TLS handshake failed, on either side. crypto/tls exports no type for most such errors.
func IsTLS(err error) bool {
	text := err.Error()
	return strings.Contains(text, "tls: ") || strings.Contains(text, "x509: ")
}
