package kafkadial_test

import (
	"crypto/tls"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/plumbline-db/plumbline/internal/sqlerr"
	"github.com/plumbline-db/plumbline/internal/testserver"
	"github.com/plumbline-db/plumbline/internal/upstream/kafkadial"
	"github.com/plumbline-db/plumbline/sources"
)

const password = "hunter2"

type options map[string]string

func (o options) with(more options) options {
	merged := maps.Clone(o)
	maps.Copy(merged, more)
	return merged
}

func (o options) connection() sources.Connection {
	values := sources.Values{}
	for name, value := range o {
		values[name] = strings.Split(value, "|")
	}
	return sources.Connection{Kind: kafkadial.Kind, Options: values}
}

func startBroker(t *testing.T, opts ...kfake.Opt) options {
	t.Helper()
	cluster, err := kfake.NewCluster(append(opts, kfake.NumBrokers(1))...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cluster.Close)
	return options{"BROKER": cluster.ListenAddrs()[0]}
}

func expect(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil {
		if want != "" {
			t.Fatalf("got no error, want %q", want)
		}
		return
	}
	explained := sqlerr.From(err)
	if want == "" || !strings.Contains(explained.Message, want) || explained.Code == sqlerr.InternalError {
		t.Fatalf("got %s %q, want %q", explained.Code, err, want)
	}
	if strings.Contains(fmt.Sprint(*explained), password) {
		t.Fatalf("the error holds the password: %v", *explained)
	}
}

func TestValidate(t *testing.T) {
	authority := testserver.NewAuthority(t)
	server, client := authority.Server(t), authority.Client(t, "watch")
	serverTLS := kfake.TLS(&tls.Config{Certificates: []tls.Certificate{server.TLS}})
	users := []kfake.Opt{
		kfake.EnableSASL(), kfake.Superuser("PLAIN", "watch", password),
		kfake.Superuser("SCRAM-SHA-256", "watch", password), kfake.Superuser("SCRAM-SHA-512", "watch", password),
	}
	open, encrypted, guarded := startBroker(t), startBroker(t, serverTLS), startBroker(t, users...)
	both := startBroker(t, append(users, serverTLS)...)
	mutual := startBroker(t, kfake.TLS(&tls.Config{
		Certificates: []tls.Certificate{server.TLS}, ClientCAs: authority.Pool(), ClientAuth: tls.RequireAndVerifyClientCert,
	}))
	misnamed := startBroker(t, kfake.TLS(&tls.Config{Certificates: []tls.Certificate{authority.Server(t, "other.test").TLS}}))
	plaintext := options{"SECURITY PROTOCOL": "PLAINTEXT"}
	trusting := options{"SSL CERTIFICATE AUTHORITY": authority.CertPEM}
	login := func(mechanism, password string) options {
		return options{"SASL MECHANISMS": mechanism, "SASL USERNAME": "watch", "SASL PASSWORD": password}
	}
	guardedPlain := guarded.with(options{"SECURITY PROTOCOL": "SASL_PLAINTEXT"})
	nobody := fmt.Sprintf("127.0.0.1:%d", testserver.FreePort(t))
	for name, test := range map[string]struct {
		options options
		want    string
	}{
		"plain text":             {open.with(plaintext), ""},
		"one of two brokers up":  {plaintext.with(options{"BROKERS": nobody + "|" + open["BROKER"]}), ""},
		"TLS":                    {encrypted.with(trusting), ""},
		"client certificate":     {mutual.with(trusting).with(options{"SSL CERTIFICATE": client.CertPEM, "SSL KEY": client.KeyPEM}), ""},
		"PLAIN":                  {guardedPlain.with(login("PLAIN", password)), ""},
		"SCRAM-SHA-256":          {guardedPlain.with(login("SCRAM-SHA-256", password)), ""},
		"SCRAM-SHA-512 over TLS": {both.with(trusting).with(login("SCRAM-SHA-512", password)), ""},
		"nobody listens":         {plaintext.with(options{"BROKER": nobody}), "connection refused"},
		"unknown authority":      {encrypted, "unknown authority"},
		"another host's name":    {misnamed.with(trusting), "cannot validate certificate for 127.0.0.1"},
		"no client certificate":  {mutual.with(trusting), "certificate required"},
		"TLS is not offered":     {open, "did not answer the TLS handshake"},
		"TLS is needed":          {encrypted.with(plaintext), "another protocol than PLAINTEXT"},
		"SASL is needed":         {guarded.with(plaintext), "another protocol than PLAINTEXT"},
		"wrong PLAIN password":   {guardedPlain.with(login("PLAIN", password+"x")), "SASL authentication fail"},
		"wrong SCRAM password":   {guardedPlain.with(login("SCRAM-SHA-256", password+"x")), "SASL authentication fail"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expect(t, kafkadial.Validate(t.Context(), test.options.connection()), test.want)
		})
	}
}

func TestOptionsThatCannotBeRight(t *testing.T) {
	broker := options{"BROKER": "localhost"}
	for _, test := range []struct {
		options options
		want    string
	}{
		{broker, ""},
		{options{"BROKERS": "[::1]:9092|localhost:9093"}, ""},
		{options{}, "either BROKER or BROKERS"},
		{broker.with(options{"BROKERS": "localhost"}), "either BROKER or BROKERS"},
		{options{"BROKER": "kafka://watch:" + password + "@localhost:9092"}, "broker 1 is not a host and a port"},
		{options{"BROKER": "a:9092,b:9092"}, "not a host and a port"},
		{options{"BROKERS": "a|b:0"}, "broker 2 is not"},
		{broker.with(options{"SASL USERNAME": "watch"}), "SASL_SSL needs SASL MECHANISMS"},
		{broker.with(options{"SECURITY PROTOCOL": "SSL", "SASL PASSWORD": password}), "SASL options are given"},
		{broker.with(options{"SECURITY PROTOCOL": "PLAINTEXT", "SSL KEY": password}), "does not use TLS"},
	} {
		_, err := kafkadial.ClientOptions(test.options.connection())
		expect(t, err, test.want)
	}
}
