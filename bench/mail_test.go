//go:build bench

package bench

import (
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
	rig.Must(t, b.addPerson("urgent"))
	b.growTo(people)
	var watched side
	setUp := timed(func() { watched = b.watchedRepo("watched", 0, people) })
	moment := time.Now().Add(3*setUp + 8*time.Second).Truncate(time.Second)
	b.forPeople(0, people, http.MethodPut, inboxAPI+"/dnd", rig.JSON{"until": moment.Format(time.RFC3339)})
	rig.Must(t, watched.openIssue())
	t.Logf("%d mails are held for %s", people, span(time.Until(moment)))
	time.Sleep(time.Until(moment) - 100*time.Millisecond)
	if early := server.held.count.Load(); early > 0 || time.Now().After(moment) {
		t.Fatalf("the mails were not held: %d left early", early)
	}

	server.held.await(t, int64(people/10))
	urgent = server.urgent.until(t, 1, func() { b.repo.Post("/issues/1/comments", rig.JSON{"body": "@urgent"}) })
	server.held.await(t, int64(people))
	return time.Since(moment), urgent, server.connections.Load()
}

func TestHeldMail(t *testing.T) {
	thousand, _, _ := release(t, 1000)
	all, urgent, connections := release(t, 10_000)
	fanOutSection.report("10,000 held mails released at once", cost(all, "1,000 mails", thousand), atMost(12))
	fanOutSection.report("their SMTP connections", number(int(connections), ""), atMost(200))
	fanOutSection.report("an immediate mail in the midst of them", cost(urgent, "all", all), atMost(0.05))
}
