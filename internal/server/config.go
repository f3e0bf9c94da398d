package server

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/session"
	"github.com/plumbline-db/plumbline/sources"
)

// Config is what the flags of `plumbline serve` say.
type Config struct {
	Listen string
	// HTTP is an address, or "off".
	HTTP     string
	DataDir  string
	FilesDir string
	// Init is a file of statements to run at the start, or "".
	Init string

	Parameters, ParametersToken string
	ParametersInterval          time.Duration

	TLSCert, TLSKey string
	// Password, if set, becomes the first administrator's.
	Password string

	// A zero limit or timeout is the default one.
	Limits                    session.Limits
	AuthTimeout, WriteTimeout time.Duration
	MessageSize               int64

	Plugins Plugins
	Log     *slog.Logger
}

// Plugins are the kinds of upstream that a server knows.
type Plugins struct {
	Connectors []sources.Connector
	Sources    []sources.Adapter
	Topologies []conformance.Kind
}

// tls returns nil when no certificate is given.
func (c *Config) tls() (*tls.Config, error) {
	switch {
	case c.TLSCert == "" && c.TLSKey == "":
		return nil, nil
	case c.TLSCert == "" || c.TLSKey == "":
		return nil, errors.New("--tls-cert and --tls-key go together")
	}
	certificate, err := tls.LoadX509KeyPair(c.TLSCert, c.TLSKey)
	if err != nil {
		return nil, fmt.Errorf("reading --tls-cert and --tls-key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}, nil
}
