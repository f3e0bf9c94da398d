// Package tlsconfig turns the SSL options that every kind of connection shares into a tls.Config.
package tlsconfig

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/sources"
)

// The names of the shared options.
const (
	Authority   = "SSL CERTIFICATE AUTHORITY"
	Certificate = "SSL CERTIFICATE"
	Key         = "SSL KEY"
)

// Options declares the shared options, for a connector to append to its own.
func Options() []sources.Option {
	return []sources.Option{
		{Name: Authority, Type: sources.TextOrSecret, Description: "The PEM certificates to trust, in place of the system's."},
		{Name: Certificate, Type: sources.TextOrSecret, Description: "The client's PEM certificate."},
		{Name: Key, Type: sources.Secret, Description: "The PEM private key of the client's certificate."},
	}
}

// A Mode says whether to use TLS, and how far to check the server's certificate.
type Mode int

// The modes, from the weakest.
const (
	Disable    Mode = iota
	Prefer          // as Require, but the caller falls back to plain text if the server has no TLS
	Require         // encrypt; as VerifyCA if an authority is given
	VerifyCA        // check that a trusted authority signed the certificate
	VerifyFull      // check the host's name too
)

// New returns the configuration for dialling host, or nil under Disable. host may be empty if the caller sets
// ServerName for each dial. Errors never quote an option's value.
func New(options sources.Values, mode Mode, host string) (*tls.Config, error) {
	if mode == Disable {
		return nil, refuseOptions(options)
	}
	roots, err := authorities(options)
	if err != nil {
		return nil, err
	}
	certificates, err := clientCertificates(options)
	if err != nil {
		return nil, err
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12, ServerName: host, RootCAs: roots, Certificates: certificates}
	// Go checks either both the chain and the name, or nothing.
	config.InsecureSkipVerify = mode != VerifyFull
	if mode == VerifyCA || mode != VerifyFull && roots != nil {
		config.VerifyConnection = func(state tls.ConnectionState) error { return verifyChain(state.PeerCertificates, roots) }
	}
	return config, nil
}

func refuseOptions(options sources.Values) error {
	for _, option := range Options() {
		if options.Get(option.Name) != "" {
			return sqlerr.New(sqlerr.InvalidParameterValue, "%s is given, but the connection does not use TLS", option.Name).
				WithHint("Turn TLS on, or leave the option out.")
		}
	}
	return nil
}

// authorities returns nil for the system's own.
func authorities(options sources.Values) (*x509.CertPool, error) {
	var roots *x509.CertPool
	if text := options.Get(Authority); text != "" {
		roots = x509.NewCertPool()
		if !roots.AppendCertsFromPEM([]byte(text)) {
			return nil, sqlerr.New(sqlerr.InvalidParameterValue, "%s holds no PEM certificate", Authority).
				WithHint("Give the certificate's text, not the name of its file.")
		}
	}
	return roots, nil
}

func clientCertificates(options sources.Values) ([]tls.Certificate, error) {
	certificate, key := options.Get(Certificate), options.Get(Key)
	if certificate == "" && key == "" {
		return nil, nil
	}
	if certificate == "" || key == "" {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "%s and %s must be given together", Certificate, Key)
	}
	pair, err := tls.X509KeyPair([]byte(certificate), []byte(key))
	if err != nil {
		// The library's message can quote parts of its input.
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "%s and %s are not a PEM certificate and its key", Certificate, Key).
			WithHint("Give the text of both files. The key must not be encrypted.")
	}
	return []tls.Certificate{pair}, nil
}

func verifyChain(chain []*x509.Certificate, roots *x509.CertPool) error {
	if len(chain) == 0 {
		return errors.New("the server sent no certificate")
	}
	intermediates := x509.NewCertPool()
	for _, certificate := range chain[1:] {
		intermediates.AddCert(certificate)
	}
	if _, err := chain[0].Verify(x509.VerifyOptions{Roots: roots, Intermediates: intermediates}); err != nil {
		return fmt.Errorf("failed to verify the server's certificate: %w", err)
	}
	return nil
}
