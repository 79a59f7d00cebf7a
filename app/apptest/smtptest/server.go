// Package smtptest is a real SMTP server on loopback that keeps what it
// receives and can be told to fail.
package smtptest

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-smtp"
)

// Security is how a server protects its connections.
type Security int

// The kinds of security.
const (
	Plain Security = iota
	StartTLS
	ImplicitTLS
)

// Fault is a way for the whole server to fail.
type Fault int

// The faults.
const (
	Healthy     Fault = iota
	Down              // hangs up at once
	Hanging           // accepts the connection and says nothing
	RefuseLogin       // answers 535
)

// From is a value for MAIL_FROM.
const From = `"Belfry, Acme" <belfry@example.com>`

const user, password = "belfry", "p@ss/word"

// Server is a mail server that requires a login, and a greeting whose name has a dot.
type Server struct {
	// URL is the value for SMTP_URL.
	URL string
	// RootCAs trusts the server's certificate.
	RootCAs *x509.CertPool

	t       testing.TB
	mu      sync.Mutex
	fault   Fault
	codes   map[string]int
	refusal Refusal
	sockets []net.Conn
	mails   []Mail
	offered []Mail
	stall   func()
}

// New starts a server without TLS, which stops with the test.
func New(t testing.TB) *Server { return NewSecure(t, Plain) }

// NewSecure starts a server with the given security.
func NewSecure(t testing.TB, security Security) *Server {
	t.Helper()
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{t: t, codes: map[string]int{}, stall: func() {}}
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) {
		return &session{server: s, helo: conn.Hostname()}, nil
	}))
	server.Domain, server.ErrorLog, server.MaxLineLength = "localhost", log.New(io.Discard, "", 0), 1000

	address := url.URL{Scheme: "smtp", User: url.UserPassword(user, password), Host: socket.Addr().String()}
	var listener net.Listener = gate{socket, s}
	switch security {
	case Plain:
		address.RawQuery, server.AllowInsecureAuth = "tls=off", true
	case StartTLS:
		server.TLSConfig = s.certificate()
	case ImplicitTLS:
		address.Scheme, listener = "smtps", tls.NewListener(listener, s.certificate())
	}
	s.URL = address.String()

	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) }) // it ends when the socket is closed
	t.Cleanup(func() {
		socket.Close()
		serving.Wait()
		s.Fail(Down)
	})
	return s
}

// certificate borrows the one that net/http/httptest has for loopback.
func (s *Server) certificate() *tls.Config {
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	s.RootCAs = x509.NewCertPool()
	s.RootCAs.AddCert(lender.Certificate())
	return &tls.Config{Certificates: lender.TLS.Certificates}
}

// Fail cuts all connections, and treats new ones according to fault.
func (s *Server) Fail(fault Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = fault
	for _, socket := range s.sockets {
		socket.Close()
	}
}

// Answer makes the server refuse mail to address with code, or take it again if
// code is 0. It gives a 5xx when it hears the address and a 4xx after the text.
func (s *Server) Answer(address string, code int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.codes[strings.ToLower(address)] = code
}

// Stall makes the server take its time over every mail until resume is called.
// The channel is closed when the first mail is waiting.
func (s *Server) Stall() (waiting <-chan struct{}, resume func()) {
	first, resumed := make(chan struct{}), make(chan struct{})
	announce := sync.OnceFunc(func() { close(first) })
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stall = func() {
		announce()
		<-resumed
	}
	return first, sync.OnceFunc(func() { close(resumed) })
}

// Connections is how many times anyone has connected.
func (s *Server) Connections() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.sockets)
}

// All lists the accepted mails in order of arrival.
func (s *Server) All() []Mail {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.mails)
}

// Deferred lists the mails that were answered with a 4xx.
func (s *Server) Deferred() []Mail {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.offered)
}

// To lists the accepted mails for address.
func (s *Server) To(address string) []Mail {
	return slices.DeleteFunc(s.All(), func(m Mail) bool { return !strings.EqualFold(m.To, address) })
}

// Await waits until address has at least n mails. It is for tests of a separate process.
func (s *Server) Await(address string, n int) []Mail {
	s.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		mails := s.To(address)
		if len(mails) >= n {
			return mails
		}
		if time.Now().After(deadline) {
			s.t.Fatalf("%s has %d mails, want %d", address, len(mails), n)
		}
	}
}

// gate keeps connections from the server while it is down or hanging.
type gate struct {
	net.Listener
	server *Server
}

func (g gate) Accept() (net.Conn, error) {
	for {
		socket, err := g.Listener.Accept()
		if err != nil {
			return nil, err
		}
		g.server.mu.Lock()
		g.server.sockets = append(g.server.sockets, socket)
		fault := g.server.fault
		g.server.mu.Unlock()
		switch fault {
		case Down:
			socket.Close()
		case Hanging:
		default:
			return socket, nil
		}
	}
}
