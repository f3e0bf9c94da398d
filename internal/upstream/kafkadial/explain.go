package kafkadial

import (
	"context"
	"errors"
	"io"
	"strings"
	"syscall"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/upstream/limit"
	"github.com/plumbline-db/plumbline/internal/upstream/netcause"
	"github.com/plumbline-db/plumbline/sources"
)

const (
	loginHint = "Check the connection's SASL MECHANISMS and SASL USERNAME, and the secret that its SASL PASSWORD names."
	tlsHint   = "Check the connection's SSL options. For a broker without TLS, give SECURITY PROTOCOL PLAINTEXT or SASL_PLAINTEXT."
	dialHint  = "Check the connection's brokers, that they are running, and that the addresses they advertise can be reached from here."
)

// Explain turns an error of franz-go into one for users, which reads the same each time that the same thing goes wrong.
// nil, cancellation and errors that are already for users pass through.
func Explain(connection sources.Connection, err error) error {
	var explained *sqlerr.Error
	if err == nil || errors.As(err, &explained) || errors.Is(err, context.Canceled) {
		return err
	}
	brokers := strings.Join(givenBrokers(connection.Options), ", ")
	var refusal *kerr.Error
	if errors.As(err, &refusal) && !isLoginRefusal(refusal) {
		explained = sqlerr.New(sqlerr.ConnectionFailure, "Kafka at %s: %s", brokers, refusal)
		if strings.HasSuffix(refusal.Message, "AUTHORIZATION_FAILED") {
			return explained.WithHint("The user needs DESCRIBE on the topics, and READ for FOLLOW.")
		}
		return explained
	}
	if strings.Contains(err.Error(), "exceeds BrokerMaxReadBytes") { // franz-go exports no type for it
		return sqlerr.New(sqlerr.ConnectionFailure, "Kafka at %s: %v, or is not Kafka's", brokers, limit.ReplyError())
	}
	cause, hint := diagnose(connection.Options, err)
	return sqlerr.New(sqlerr.UnableToConnect, "could not connect to Kafka at %s: %s", brokers, cause).WithHint("%s", hint)
}

func isLoginRefusal(err error) bool {
	return errors.Is(err, kerr.SaslAuthenticationFailed) || errors.Is(err, kerr.UnsupportedSaslMechanism) ||
		errors.Is(err, kerr.IllegalSaslState)
}

func diagnose(options sources.Values, err error) (cause, hint string) {
	switch {
	case errors.Is(err, kerr.SaslAuthenticationFailed):
		return "SASL authentication failed", loginHint
	case isLoginRefusal(err):
		return "the broker does not offer SASL " + options.Get(mechanismOption), loginHint
	case netcause.IsTLS(err), errors.Is(err, errNoHandshake):
		return netcause.Describe(err), tlsHint
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		return diagnoseHangUp(options, err)
	}
	return netcause.Describe(err), dialHint
}

// diagnoseHangUp guesses why a broker closed the connection, which is all that it does about most mistakes.
func diagnoseHangUp(options sources.Values, err error) (cause, hint string) {
	var early *kgo.ErrFirstReadEOF
	if usesSASL(options) && !errors.As(err, &early) {
		return "the broker closed the connection, as it may when SASL authentication fails", loginHint
	}
	return "the broker closed the connection, as it does when it expects another protocol than " + protocol(options),
		"Check the connection's SECURITY PROTOCOL: it says whether to use TLS, and whether to log in with SASL."
}
