package pgwire_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-db/plumbline/internal/verifier"
	"github.com/plumbline-db/plumbline/pgwire"
)

func guardedFixture(t *testing.T) *fixture {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	stored, err := verifier.New("sésame")
	must(t, err)
	config := &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}}
	return newFixture(t, pgwire.Config{TLS: config}, map[string]string{"ann": stored})
}

func TestPasswordAdmits(t *testing.T) {
	f := guardedFixture(t)
	for _, options := range []string{"", "sslmode=require channel_binding=disable", "sslmode=require channel_binding=require"} {
		must(t, exec(t, f.connect("password=sésame "+options), "rows 1"))
		if encrypted := receive(t, f.opened).TLS() != nil; encrypted != (options != "") {
			t.Errorf("with %q, encrypted is %v", options, encrypted)
		}
	}
}

func TestUnknownUserLooksLikeWrongPassword(t *testing.T) {
	f := guardedFixture(t)
	_, err := f.tryConnect("password=wrong")
	known := wantCode(t, err, "28P01")
	_, err = f.tryConnect("user=bob password=sésame")
	unknown := wantCode(t, err, "28P01")
	if unknown.Message = strings.Replace(unknown.Message, "bob", "ann", 1); known != unknown {
		t.Errorf("%+v differs from %+v", known, unknown)
	}

	salt := func(user string) string {
		socket := f.dial(packet("\x00\x03\x00\x00user\x00"+user+"\x00\x00") +
			frame('p', "SCRAM-SHA-256\x00\x00\x00\x00\x09n,,n=,r=x") + goodbye)
		answer, err := io.ReadAll(socket)
		must(t, err)
		return regexp.MustCompile(`,s=.*,i=4096`).FindString(string(answer))
	}
	if ann, bob := salt("ann"), salt("bob"); ann == "" || len(bob) != len(ann) || bob != salt("bob") || bob == salt("eve") {
		t.Errorf("the salt %q of an unknown user can be told from %q", bob, ann)
	}
}

func TestMalformedAuthentication(t *testing.T) {
	f := guardedFixture(t)
	for name, input := range map[string]string{
		"a query":                query("rows 1"),
		"no length":              frame('p', "SCRAM-SHA-256\x00"),
		"no first message":       frame('p', "SCRAM-SHA-256\x00\xff\xff\xff\xff"),
		"binding without TLS":    frame('p', "SCRAM-SHA-256-PLUS\x00\x00\x00\x00\x02p="),
		"a password in clear":    frame('p', "sésame\x00"),
		"over the smaller limit": "p\x00\x00\x28\x00",
	} {
		socket := f.dial(login + input)
		if got := transcript(t, socket, 0); got != "R E:08P01" {
			t.Errorf("%s: got %q", name, got)
		}
		_ = socket.Close()
	}
}

func TestPlaintextAfterTLSRequestIsRefused(t *testing.T) {
	if got := transcript(t, guardedFixture(t).dial(sslRequest+login), 0); got != "E:08P01" {
		t.Errorf("got %q", got)
	}
}

func TestCancelOverTLS(t *testing.T) {
	t.Parallel()
	f := guardedFixture(t)
	conn := f.connect("password=sésame sslmode=require")
	done := startWaiting(t, conn)
	receive(t, f.blocked)
	time.Sleep(time.Second) // long enough for the server to begin reading ahead, which TLS must survive
	must(t, conn.CancelRequest(t.Context()))
	wantCode(t, receive(t, done), "57014")
	must(t, exec(t, conn, "rows 1"))
}
