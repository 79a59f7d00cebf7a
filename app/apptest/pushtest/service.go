// Package pushtest is a push service on loopback, with the browsers that subscribe to it.
package pushtest

import (
	"crypto/ecdh"
	"crypto/rand"
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// HangUp is an answer that closes the connection without a word.
const HangUp = -1

// Answer is what the service says to a push.
type Answer struct {
	Status           int
	Body, RetryAfter string
}

// The refusals of real services.
var (
	AppleBadSubject = Answer{Status: http.StatusForbidden, Body: `{"reason":"BadJwtToken"}`}
	AppleOtherKey   = Answer{Status: http.StatusBadRequest, Body: `{"reason":"VapidPkHashMismatch"}`}
	EdgeThrottle    = Answer{Status: http.StatusNotAcceptable, RetryAfter: "900"}
)

// Service is the push service.
type Service struct {
	// Host is the entry for PUSH_ALLOWED_HOSTS.
	Host string
	URL  string

	t   testing.TB
	mux *http.ServeMux
}

// New starts a service, and stops it when the test ends.
func New(t testing.TB) *Service {
	t.Helper()
	s := &Service{t: t, mux: http.NewServeMux()}
	server := httptest.NewServer(s.mux)
	t.Cleanup(server.Close)
	s.Host, s.URL = server.Listener.Addr().String(), server.URL
	return s
}

// Hanging makes a subscription whose pushes get no answer until release is closed. Each is first sent on arrived.
func (s *Service) Hanging(arrived chan<- struct{}, release <-chan struct{}) *Browser {
	s.t.Helper()
	b, path := s.Browser(), "/hanging/"+rand.Text()
	b.Endpoint = s.URL + path
	s.mux.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
		arrived <- struct{}{}
		<-release
		b.receive(w, r)
	})
	return b
}

// Browser is one subscription. As JSON it is what a browser registers.
type Browser struct {
	Endpoint string `json:"endpoint"`
	Keys     struct {
		P256dh string `json:"p256dh"`
		Auth   string `json:"auth"`
	} `json:"keys"`
	// Key and Secret open what is sent to it.
	Key    *ecdh.PrivateKey `json:"-"`
	Secret []byte           `json:"-"`

	service *Service
	mu      sync.Mutex
	answer  Answer
	pushes  []Push
}

// Browser makes a subscription whose pushes are accepted.
func (s *Service) Browser() *Browser {
	s.t.Helper()
	key, err := ecdh.P256().GenerateKey(rand.Reader)
	s.must(err)
	path := "/push/" + rand.Text()
	b := &Browser{Endpoint: s.URL + path, Key: key, Secret: []byte(rand.Text()[:16]), service: s, answer: Answer{Status: http.StatusCreated}}
	b.Keys.P256dh, b.Keys.Auth = base64.RawURLEncoding.EncodeToString(key.PublicKey().Bytes()), base64.RawURLEncoding.EncodeToString(b.Secret)
	s.mux.HandleFunc("POST "+path, b.receive)
	return b
}

func (s *Service) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (b *Browser) receive(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pushes = append(b.pushes, Push{Header: r.Header, Body: body, to: b})
	if err != nil || b.answer.Status == HangUp {
		panic(http.ErrAbortHandler)
	}
	if b.answer.RetryAfter != "" {
		w.Header().Set("Retry-After", b.answer.RetryAfter)
	}
	w.WriteHeader(b.answer.Status)
	_, _ = io.WriteString(w, b.answer.Body) // a caller that has gone away is no fault of the test
}

// Answer sets the status that the service gives this browser's pushes from now on.
func (b *Browser) Answer(status int) { b.AnswerWith(Answer{Status: status}) }

// AnswerWith is Answer with more than a status.
func (b *Browser) AnswerWith(answer Answer) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.answer = answer
}

// Pushes lists what the service was sent for this browser, whatever it answered.
func (b *Browser) Pushes() []Push {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.pushes)
}
