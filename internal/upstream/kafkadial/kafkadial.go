// Package kafkadial turns a stored KAFKA connection into a franz-go client.
package kafkadial

import (
	"context"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/upstream/limit"
	"github.com/plumbline-db/plumbline/internal/upstream/tlsconfig"
	"github.com/plumbline-db/plumbline/sources"
)

// Kind is the word after CREATE CONNECTION ... TO.
const Kind = "KAFKA"

const (
	brokerOption    = "BROKER"
	brokersOption   = "BROKERS"
	protocolOption  = "SECURITY PROTOCOL"
	mechanismOption = "SASL MECHANISMS"
	usernameOption  = "SASL USERNAME"
	passwordOption  = "SASL PASSWORD"

	defaultPort = "9092"
	dialTimeout = 5 * time.Second
	retryPause  = 100 * time.Millisecond
)

// Options declares the options that this package reads.
func Options() []sources.Option {
	return append([]sources.Option{
		{Name: brokerOption, Description: "One broker to start from, as 'host:port'."},
		{Name: brokersOption, Type: sources.TextList, Description: "Several brokers to start from, in place of BROKER."},
		{
			Name: protocolOption, Choices: []string{"PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"},
			Description: "Whether to use TLS and SASL. The default is SSL, or SASL_SSL once a SASL option is given.",
		},
		{Name: mechanismOption, Choices: []string{"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"}, Description: "How to log in."},
		{Name: usernameOption, Type: sources.TextOrSecret, Description: "The user to log in as."},
		{Name: passwordOption, Type: sources.Secret, Description: "The user's password."},
	}, tlsconfig.Options()...)
}

// ClientOptions returns the options of a client for the connection. It does not use the network.
//
// A request is tried once for each broker given and once more, so that a failure shows its cause well before a timeout.
func ClientOptions(connection sources.Connection) ([]kgo.Opt, error) {
	options := connection.Options
	seeds, err := seedBrokers(options)
	if err != nil {
		return nil, err
	}
	opts := []kgo.Opt{
		kgo.SeedBrokers(seeds...), kgo.ClientID("plumbline"), kgo.DialTimeout(dialTimeout), kgo.DisableClientMetrics(),
		kgo.BrokerMaxReadBytes(int32(limit.Reply.Load())), kgo.FetchMaxBytes(int32(limit.Reply.Load() / 2)),
		kgo.RequestRetries(len(seeds) + 1), kgo.RetryBackoffFn(func(tries int) time.Duration {
			return retryPause * time.Duration(min(tries, 10))
		}),
	}
	mode := tlsconfig.Disable
	if usesTLS(options) {
		mode = tlsconfig.VerifyFull
	}
	config, err := tlsconfig.New(options, mode, "") // dialTLS names each broker
	if err != nil {
		return nil, err
	}
	if config != nil {
		opts = append(opts, kgo.Dialer(dialTLS(config)))
	}
	if usesSASL(options) || hasSASLOption(options) {
		login, err := mechanism(options)
		if err != nil {
			return nil, err
		}
		opts = append(opts, kgo.SASL(login))
	}
	return opts, nil
}

// NewClient returns a client that dials when it is first used. The caller closes it, and passes its errors to Explain.
func NewClient(connection sources.Connection, more ...kgo.Opt) (*kgo.Client, error) {
	opts, err := ClientOptions(connection)
	if err != nil {
		return nil, err
	}
	client, err := kgo.NewClient(append(opts, more...)...)
	if err != nil {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "could not configure the Kafka client: %v", err)
	}
	return client, nil
}

// Validate logs in to a broker and asks it about no topic. Its error has been through Explain.
func Validate(ctx context.Context, connection sources.Connection) error {
	client, err := NewClient(connection)
	if err != nil {
		return err
	}
	defer client.Close()
	request := kmsg.NewPtrMetadataRequest()
	request.Topics = []kmsg.MetadataRequestTopic{}
	_, err = request.RequestWith(ctx, client)
	return Explain(connection, err)
}

func givenBrokers(options sources.Values) []string {
	return slices.Concat(options[brokerOption], options[brokersOption])
}

func seedBrokers(options sources.Values) ([]string, error) {
	if (len(options[brokerOption]) == 0) == (len(options[brokersOption]) == 0) {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "a Kafka connection needs either BROKER or BROKERS").
			WithHint("Write BROKER 'host:9092', or BROKERS ('a:9092', 'b:9092').")
	}
	seeds := givenBrokers(options)
	for i, seed := range seeds {
		if !strings.Contains(seed, ":") {
			seeds[i] = net.JoinHostPort(seed, defaultPort)
		}
		if !isAddress(seeds[i]) {
			// The value is not quoted: one that is not an address may be a URL with a password in it.
			return nil, sqlerr.New(sqlerr.InvalidParameterValue, "broker %d is not a host and a port", i+1).
				WithHint("Write each as 'host:9092', with no scheme. Several go in BROKERS ('a:9092', 'b:9092').")
		}
	}
	return seeds, nil
}

func isAddress(address string) bool {
	host, port, err := net.SplitHostPort(address)
	if err != nil || host == "" || strings.ContainsAny(host, `/\@, `) {
		return false
	}
	number, err := strconv.ParseUint(port, 10, 16)
	return err == nil && number > 0
}

func protocol(options sources.Values) string {
	switch given := options.Get(protocolOption); {
	case given != "":
		return given
	case hasSASLOption(options):
		return "SASL_SSL"
	}
	return "SSL"
}

func usesTLS(options sources.Values) bool { return strings.HasSuffix(protocol(options), "SSL") }

func usesSASL(options sources.Values) bool { return strings.HasPrefix(protocol(options), "SASL") }

func hasSASLOption(options sources.Values) bool {
	return len(options[mechanismOption])+len(options[usernameOption])+len(options[passwordOption]) > 0
}

func mechanism(options sources.Values) (sasl.Mechanism, error) {
	if !usesSASL(options) {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "SASL options are given, but %s is %s", protocolOption, protocol(options)).
			WithHint("Use SASL_SSL or SASL_PLAINTEXT, or leave the SASL options out.")
	}
	for _, name := range []string{mechanismOption, usernameOption, passwordOption} {
		if options.Get(name) == "" {
			return nil, sqlerr.New(sqlerr.InvalidParameterValue, "%s %s needs %s", protocolOption, protocol(options), name).
				WithHint("Give %s, %s and %s, none of them empty.", mechanismOption, usernameOption, passwordOption)
		}
	}
	user, password := options.Get(usernameOption), options.Get(passwordOption)
	switch name := options.Get(mechanismOption); name {
	case "PLAIN":
		return plain.Auth{User: user, Pass: password}.AsMechanism(), nil
	case "SCRAM-SHA-256":
		return scram.Auth{User: user, Pass: password}.AsSha256Mechanism(), nil
	case "SCRAM-SHA-512":
		return scram.Auth{User: user, Pass: password}.AsSha512Mechanism(), nil
	default:
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "%s %q is not known", mechanismOption, name)
	}
}
