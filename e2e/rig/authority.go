package rig

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Authority is a private certificate authority, with a certificate that it has issued for loopback.
type Authority struct {
	// Dir holds the authority's own certificate and nothing else.
	Dir string
	// CertFile and KeyFile are for a server.
	CertFile, KeyFile string
}

// NewAuthority makes one that lasts as long as the test.
func NewAuthority(t testing.TB) Authority {
	t.Helper()
	serverDir := t.TempDir()
	a := Authority{Dir: t.TempDir(), CertFile: filepath.Join(serverDir, "server.pem"), KeyFile: filepath.Join(serverDir, "server.key")}
	from, until := time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	root := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Acme's sample authority"}, NotBefore: from, NotAfter: until,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	server := &x509.Certificate{
		Subject: pkix.Name{CommonName: "loopback"}, NotBefore: from, NotAfter: until,
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	rootKey, serverKey := newKey(t), newKey(t)
	issue := func(path string, certificate *x509.Certificate, key *ecdsa.PrivateKey) {
		der, err := x509.CreateCertificate(rand.Reader, certificate, root, key.Public(), rootKey)
		Must(t, err)
		writePEM(t, path, "CERTIFICATE", der)
	}
	issue(filepath.Join(a.Dir, "acme-ca.pem"), root, rootKey)
	issue(a.CertFile, server, serverKey)
	der, err := x509.MarshalPKCS8PrivateKey(serverKey)
	Must(t, err)
	writePEM(t, a.KeyFile, "PRIVATE KEY", der)
	return a
}

func newKey(t testing.TB) *ecdsa.PrivateKey {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	Must(t, err)
	return key
}

func writePEM(t testing.TB, path, kind string, der []byte) {
	t.Helper()
	Must(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
}
