package send

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"strconv"
	"strings"
	"time"

	"github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"
)

const (
	// MailConnections is how many connections to the mail server are used at once, and kept for reuse.
	MailConnections = 4
	// A connection that was idle for longer is not reused: a firewall may have
	// dropped it silently, and finding that out would take a whole timeout.
	maxMailIdle = 30 * time.Second
)

// Mailer sends mail through one SMTP server. It is safe for concurrent use.
type Mailer struct {
	// RootCAs, if set before the first use, replaces the system's trusted certificates.
	RootCAs *x509.CertPool

	server mailServer
	helo   string
	from   *netmail.Address
	idle   chan *mailConnection
	inUse  chan struct{} // has an entry for each mail that is being sent
}

type mailConnection struct {
	socket  net.Conn
	client  *mail.Client
	session *smtp.Client
	usedAt  time.Time
}

// NewMailer checks the values of SMTP_URL and MAIL_FROM, and names the one at
// fault. Helo is the name that it greets the server with. Without a server it gives nil.
func NewMailer(smtpURL, mailFrom, helo string) (*Mailer, error) {
	if smtpURL == "" {
		return nil, nil
	}
	server, err := parseMailServer(smtpURL)
	if err != nil {
		return nil, fmt.Errorf("SMTP_URL: %w", err)
	}
	from, err := netmail.ParseAddress(mailFrom)
	if err != nil {
		return nil, fmt.Errorf("MAIL_FROM: %q is not a sender such as Belfry <belfry@example.com>, which SMTP_URL needs", mailFrom)
	}
	return &Mailer{server: server, helo: helo, from: from, idle: make(chan *mailConnection, MailConnections), inUse: make(chan struct{}, MailConnections)}, nil
}

// Domain is the sender's domain, for use in ids.
func (m *Mailer) Domain() string {
	return strings.ToLower(m.from.Address[strings.LastIndex(m.from.Address, "@")+1:])
}

// Check connects and logs in, and sends nothing. Any error is a [*Failure].
func (m *Mailer) Check(ctx context.Context) error {
	conn, err := m.dial(ctx)
	if err != nil {
		return dialFailure(err)
	}
	conn.quit()
	return nil
}

// Send hands one mail to the server. Any error is a [*Failure].
func (m *Mailer) Send(ctx context.Context, outgoing Mail) error {
	m.inUse <- struct{}{}
	defer func() { <-m.inUse }()
	msg := outgoing.message(m.from)
	if conn := m.reuse(); conn != nil {
		err := m.sendOn(ctx, conn, msg)
		// Servers close idle connections and limit the mails on one, so only
		// a fresh connection can show that the server is down.
		if failure, _ := errors.AsType[*Failure](err); failure == nil || failure.Remedy != AwaitServer {
			return err
		}
	}
	conn, err := m.dial(ctx)
	if err != nil {
		return dialFailure(err)
	}
	return m.sendOn(ctx, conn, msg)
}

// Close ends the idle connections.
func (m *Mailer) Close() {
	for conn := m.reuse(); conn != nil; conn = m.reuse() {
		conn.quit()
	}
}

func (m *Mailer) reuse() *mailConnection {
	for {
		select {
		case conn := <-m.idle:
			if time.Since(conn.usedAt) < maxMailIdle {
				return conn
			}
			conn.socket.Close()
		default:
			return nil
		}
	}
}

// dial opens the socket itself: go-mail neither closes it when the login fails
// nor heeds the context once it is open.
func (m *Mailer) dial(ctx context.Context) (*mailConnection, error) {
	dialer := net.Dialer{Timeout: m.server.timeout}
	socket, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(m.server.host, strconv.Itoa(m.server.port)))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { socket.Close() })()

	conn := &mailConnection{socket: socket}
	config := &tls.Config{ServerName: m.server.host, RootCAs: m.RootCAs}
	conn.client, err = m.server.client(mail.WithHELO(m.helo), mail.WithTLSConfig(config), mail.WithDialContextFunc(func(context.Context, string, string) (net.Conn, error) {
		if m.server.isImplicitTLS {
			return tls.Client(socket, config), nil
		}
		return socket, nil
	}))
	if err != nil {
		socket.Close()
		return nil, err
	}
	if conn.session, err = conn.client.DialToSMTPClientWithContext(ctx); err != nil {
		socket.Close()
		return nil, err
	}
	return conn, nil
}

func (m *Mailer) sendOn(ctx context.Context, conn *mailConnection, msg *mail.Msg) error {
	defer context.AfterFunc(ctx, func() { conn.socket.Close() })()
	_ = conn.socket.SetDeadline(time.Now().Add(m.server.timeout)) // a closed socket fails the send as well
	if err := conn.client.SendWithSMTPClient(conn.session, msg); err != nil && !msg.IsDelivered() {
		conn.socket.Close()
		return mailFailure(err)
	}
	conn.usedAt = time.Now()
	select {
	case m.idle <- conn:
	default:
		conn.quit()
	}
	return nil
}

func (c *mailConnection) quit() {
	_ = c.socket.SetDeadline(time.Now().Add(time.Second)) // QUIT is a courtesy, not worth a wait
	_ = c.session.Quit()
	c.socket.Close()
}
