//go:build bench

package bench

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emersion/go-smtp"

	"belfry/e2e/binary"
	"belfry/e2e/rig"
)

// mailServer counts mails and keeps none.
type mailServer struct {
	address      string
	held, urgent *counter
	connections  atomic.Int64
	isDown       atomic.Bool // it then turns every mail away
}

const urgentAddress = "urgent@example.com"

func startMailServer(t *testing.T) *mailServer {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	rig.Must(t, err)
	m := &mailServer{address: listener.Addr().String(), held: newCounter(), urgent: newCounter()}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) {
		m.connections.Add(1)
		return &mailSession{server: m}, nil
	}))
	go func() { _ = server.Serve(listener) }() // ends with Close
	t.Cleanup(func() { rig.Must(t, server.Close()) })
	return m
}

func (m *mailServer) env() binary.Env {
	return binary.Env{"SMTP_URL": "smtp://" + m.address + "?tls=off", "MAIL_FROM": "belfry@example.com"}
}

type mailSession struct {
	server *mailServer
	to     *counter
}

func (s *mailSession) Mail(string, *smtp.MailOptions) error {
	if s.server.isDown.Load() {
		return &smtp.SMTPError{Code: 421, Message: "Down for maintenance"}
	}
	return nil
}

func (*mailSession) Reset()        {}
func (*mailSession) Logout() error { return nil }

func (s *mailSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	if s.to = s.server.held; to == urgentAddress {
		s.to = s.server.urgent
	}
	return nil
}

func (s *mailSession) Data(r io.Reader) error {
	_, err := io.Copy(io.Discard, r)
	s.to.add()
	return err
}

// release holds one mail each for that many people until the same moment. It
// times them all, and a mention made when a tenth have gone.
func release(t *testing.T, people int) (all, urgent time.Duration, connections int64) {
	server := startMailServer(t)
	env := server.env()
	env["BELFRY_BATCH_QUIET"] = "1s"
	b := startBelfry(t, env)
	b.API.Post("/api/admin/users", rig.JSON{"login": "urgent", "email": urgentAddress})
	setUp := timed(func() {
		b.addPeople(people)
		b.addWatchers(people)
	})
	moment := time.Now().Add(setUp + 5*time.Second).Truncate(time.Second)
	repeat(t, people, 16, func(i int) error {
		return succeed(b.API.As(sample(i)), http.MethodPut, inboxAPI+"/dnd", rig.JSON{"until": moment.Format(time.RFC3339)})
	})
	rig.Must(t, b.openIssue())
	t.Logf("%d mails are held for %s", people, span(time.Until(moment)))
	time.Sleep(time.Until(moment) - 100*time.Millisecond)
	if early := server.held.count.Load(); early > 0 || time.Now().After(moment) {
		t.Fatalf("the mails were not held: %d left early", early)
	}

	other := b.addRepo(t, "other")
	server.held.await(t, int64(people/10))
	urgent = server.urgent.until(t, 1, func() { other.repo.Post("/issues/1/comments", rig.JSON{"body": "@urgent"}) })
	server.held.await(t, int64(people))
	return time.Since(moment), urgent, server.connections.Load()
}

func TestHeldMail(t *testing.T) {
	thousand, _, _ := release(t, 1000)
	all, urgent, connections := release(t, 10_000)
	reportCost("10,000 held mails released at once", all, "1,000 mails", thousand, 12)
	report(row{"their SMTP connections", fmt.Sprint(connections), "", "", "reused", connections <= 200})
	reportCost("an immediate mail in the midst of them", urgent, "all", all, 0.05)
}
