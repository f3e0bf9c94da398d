package pgwire

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"slices"

	"github.com/jackc/pgproto3/v2"
	"github.com/xdg-go/scram"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/verifier"
)

const (
	mechanismPlain = "SCRAM-SHA-256"
	mechanismBound = "SCRAM-SHA-256-PLUS"
)

func (c *Conn) authenticate() error {
	credentials, err := c.server.handler.Credentials(c)
	if err != nil {
		return err
	}
	if !credentials.Trust {
		if err := c.exchangeProofs(c.keysFor(credentials)); err != nil {
			return err
		}
	}
	c.send(&pgproto3.AuthenticationOk{})
	return nil
}

func (c *Conn) keysFor(credentials Credentials) scram.StoredCredentials {
	seed := credentials.DecoySeed
	if len(seed) == 0 {
		seed = c.server.decoySeed
	}
	decoy := verifier.Decoy(seed, c.User()) // made for every user, so that timing tells nothing
	if keys, ok := verifier.Parse(credentials.Verifier); ok {
		return keys
	}
	return decoy
}

// exchangeProofs runs SCRAM. The user named inside the exchange is ignored, as in PostgreSQL.
func (c *Conn) exchangeProofs(keys scram.StoredCredentials) error {
	server, err := scram.SHA256.NewServer(func(string) (scram.StoredCredentials, error) { return keys, nil })
	if err != nil {
		return err
	}
	binding := c.channelBinding()
	conversation := server.NewConversationWithChannelBinding(binding)

	first, err := c.chooseMechanism(binding.IsSupported())
	if err != nil {
		return err
	}
	challenge, err := conversation.Step(string(first))
	if err != nil {
		return violation("malformed SCRAM message, or a mismatch in channel binding")
	}
	c.send(&pgproto3.AuthenticationSASLContinue{Data: []byte(challenge)})

	proof, err := c.readSASL()
	if err != nil {
		return err
	}
	signature, err := conversation.Step(string(proof))
	if err != nil || !conversation.Valid() {
		return fatal(sqlerr.InvalidPassword, "password authentication failed for user %q", c.User())
	}
	c.send(&pgproto3.AuthenticationSASLFinal{Data: []byte(signature)})
	return nil
}

// chooseMechanism offers the mechanisms, and returns the client's first SCRAM message.
func (c *Conn) chooseMechanism(canBind bool) ([]byte, error) {
	offered := []string{mechanismPlain}
	if canBind {
		offered = []string{mechanismBound, mechanismPlain}
	}
	c.send(&pgproto3.AuthenticationSASL{AuthMechanisms: offered})
	body, err := c.readSASL()
	if err != nil {
		return nil, err
	}
	f := fields{rest: body}
	mechanism, first := string(f.text()), f.value()
	switch {
	case !f.complete():
		return nil, violation("invalid format of a SASL response")
	case !slices.Contains(offered, mechanism), (mechanism == mechanismBound) != bytes.HasPrefix(first, []byte("p=")):
		return nil, violation("client selected an invalid SASL authentication mechanism")
	}
	return first, nil
}

func (c *Conn) readSASL() ([]byte, error) {
	kind, body, err := c.readMessage(maxHandshakeMessage)
	switch {
	case err != nil:
		return nil, err
	case kind == msgTerminate:
		return nil, errDisconnected
	case kind != msgPassword:
		return nil, violation("expected SASL response, got message type %d", kind)
	}
	return body, nil
}

// channelBinding ties the exchange to the server's certificate, when it is certain which one the client was shown.
func (c *Conn) channelBinding() scram.ChannelBinding {
	config := c.server.config.TLS
	if c.stream == c.socket || len(config.Certificates) != 1 || config.GetCertificate != nil || config.GetConfigForClient != nil {
		return scram.ChannelBinding{}
	}
	leaf, err := x509.ParseCertificate(config.Certificates[0].Certificate[0])
	if err != nil || leaf.SignatureAlgorithm == x509.PureEd25519 { // no hash is defined for that algorithm
		return scram.ChannelBinding{}
	}
	binding, err := scram.NewTLSServerEndpointBinding(&tls.ConnectionState{PeerCertificates: []*x509.Certificate{leaf}})
	if err != nil {
		return scram.ChannelBinding{}
	}
	return binding
}
