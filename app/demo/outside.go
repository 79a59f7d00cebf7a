package demo

import (
	"errors"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/emersion/go-smtp"

	"belfry/app/model"
)

// Outside is what the demo sends to, on loopback: a mail server that keeps
// nothing, and a webhook receiver with a good, a shaky and a retired endpoint.
type Outside struct {
	mail     *smtp.Server
	receiver *http.Server
}

// StartOutside starts both servers.
func StartOutside() (*Outside, error) {
	mailSocket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	hookSocket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, errors.Join(err, mailSocket.Close())
	}
	o := &Outside{
		mail:     smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return discard{}, nil })),
		receiver: &http.Server{Addr: hookSocket.Addr().String(), Handler: endpoints(), ReadHeaderTimeout: time.Minute},
	}
	o.mail.Addr = mailSocket.Addr().String()
	// Each ends with an error when it is closed.
	go func() { _ = o.mail.Serve(mailSocket) }()
	go func() { _ = o.receiver.Serve(hookSocket) }()
	return o, nil
}

// Environ is the configuration that sends there, and so never to a real mail server.
func (o *Outside) Environ() []string {
	return []string{
		"SMTP_URL=smtp://" + o.mail.Addr + "?tls=off",
		"MAIL_FROM=belfry@sample.example",
		"WEBHOOK_ALLOWED_HOSTS=" + o.receiver.Addr,
	}
}

// Close stops both servers.
func (o *Outside) Close() error { return errors.Join(o.mail.Close(), o.receiver.Close()) }

func endpoints() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/sample/", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok") })
	mux.HandleFunc("/sample/old-ci", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "This sample service has been retired.", http.StatusGone)
	})
	var calls atomic.Int64
	mux.HandleFunc("/sample/deploys", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Belfry-Event") == string(model.ReleasePublished) {
			http.Error(w, `{"error": "no environment is set up for this tag"}`, http.StatusUnprocessableEntity)
		} else if calls.Add(1)%9 >= 7 {
			http.Error(w, "This sample service fails now and then.", http.StatusServiceUnavailable)
		}
	})
	return mux
}

type discard struct{}

func (discard) Mail(string, *smtp.MailOptions) error { return nil }
func (discard) Rcpt(string, *smtp.RcptOptions) error { return nil }
func (discard) Data(io.Reader) error                 { return nil }
func (discard) Reset()                               {}
func (discard) Logout() error                        { return nil }
