package testserver

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Authority is a certificate authority made for one test.
type Authority struct {
	Certificate
}

// Certificate is a certificate and its key, as PEM text and as files.
type Certificate struct {
	CertPEM, KeyPEM   string
	CertFile, KeyFile string
	// TLS is the same pair, for a tls.Config.
	TLS tls.Certificate

	authorityPEM string
}

// NewAuthority makes an authority that nothing else trusts.
func NewAuthority(t testing.TB) *Authority {
	t.Helper()
	return &Authority{issue(t, nil, &x509.Certificate{
		Subject:               pkix.Name{CommonName: "Test authority " + rand.Text()},
		IsCA:                  true,
		BasicConstraintsValid: true,
		KeyUsage:              x509.KeyUsageCertSign,
	})}
}

// Pool returns a pool that trusts this authority alone.
func (a *Authority) Pool() *x509.CertPool {
	pool := x509.NewCertPool()
	pool.AddCert(a.TLS.Leaf)
	return pool
}

// Server issues a server's certificate for host names and addresses; with none,
// for 127.0.0.1 and localhost.
func (a *Authority) Server(t testing.TB, hosts ...string) *Certificate {
	t.Helper()
	if len(hosts) == 0 {
		hosts = []string{Host, "localhost"}
	}
	template := leaf(hosts[0], x509.ExtKeyUsageServerAuth)
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	return new(issue(t, a, template))
}

// Client issues a client's certificate whose common name is user.
func (a *Authority) Client(t testing.TB, user string) *Certificate {
	t.Helper()
	return new(issue(t, a, leaf(user, x509.ExtKeyUsageClientAuth)))
}

func leaf(name string, usage x509.ExtKeyUsage) *x509.Certificate {
	return &x509.Certificate{
		Subject:     pkix.Name{CommonName: name},
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{usage},
	}
}

// issue signs template with the authority's key or, if that is nil, its own.
func issue(t testing.TB, authority *Authority, template *x509.Certificate) Certificate {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	var c Certificate
	signer := tls.Certificate{Leaf: template, PrivateKey: key}
	if authority != nil {
		signer, c.authorityPEM = authority.TLS, authority.CertPEM
	}
	certDER, err := x509.CreateCertificate(rand.Reader, template, signer.Leaf, key.Public(), signer.PrivateKey)
	must(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)

	certPEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER})
	keyPEM := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER})
	folder := t.TempDir()
	c.CertPEM, c.CertFile = string(certPEM), filepath.Join(folder, "cert.pem")
	c.KeyPEM, c.KeyFile = string(keyPEM), filepath.Join(folder, "key.pem")
	must(t, os.WriteFile(c.CertFile, certPEM, 0o600))
	must(t, os.WriteFile(c.KeyFile, keyPEM, 0o600))
	c.TLS, err = tls.X509KeyPair(certPEM, keyPEM)
	must(t, err)
	return c
}

// install gives a server its own copies: ca.pem, cert.pem and key.pem.
func (c *Certificate) install(d *daemon) error {
	return errors.Join(
		d.writeFile("ca.pem", c.authorityPEM),
		d.writeFile("cert.pem", c.CertPEM),
		d.writeFile("key.pem", c.KeyPEM),
	)
}
