// Package chattest has a stand-in on loopback for each chat service. They are written from the
// services' documentation, and know nothing of how Belfry writes a message.
package chattest

import (
	"encoding/json"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"belfry/app/model"
)

// Kinds are the services that have a stand-in.
var Kinds = []model.ChatKind{model.Ntfy, model.Telegram, model.Matrix, model.Slack, model.Mattermost, model.Discord, model.Teams, model.SlackDM}

// service is what differs between the stand-ins.
type service struct {
	address model.ChatAddress // its URL is a path
	routes  map[string]func(*Server, request) reply
	limited func(wait time.Duration) reply
}

var services = map[model.ChatKind]service{
	model.Ntfy: ntfy, model.Telegram: telegram, model.Matrix: matrix, model.Slack: slack,
	model.Mattermost: mattermost, model.Discord: discord, model.Teams: teams, model.SlackDM: slackDM,
}

// Server is one chat service.
type Server struct {
	Host string // the entry for CHAT_ALLOWED_HOSTS or WEBHOOK_ALLOWED_HOSTS
	// Address is valid. For slack_dm it has the API's base and the bot's token, and no room.
	Address model.ChatAddress

	mu           sync.Mutex
	messages     []Message
	requests     int
	users        []string // Slack's, by mail address
	chats        []int64  // those that wrote to the Telegram bot
	transactions []string // Matrix's
	limit        *time.Duration

	isDown, isRemoved, isRevoked bool
}

type request struct {
	*http.Request
	body []byte
}

type reply struct {
	status int
	header map[string]string
	body   string
}

// New starts a service that stops with the test.
func New(t testing.TB, kind model.ChatKind) *Server {
	t.Helper()
	service, ok := services[kind]
	if !ok {
		t.Fatalf("there is no stand-in for %q", kind)
	}
	s, mux := &Server{Address: service.address}, http.NewServeMux()
	for pattern, handle := range service.routes {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			s.answer(service, handle, request{r, body}).write(w)
		})
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.Host, s.Address.URL = server.Listener.Addr().String(), server.URL+s.Address.URL
	return s
}

func (s *Server) answer(service service, handle func(*Server, request) reply, r request) reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests++
	switch {
	case s.isDown:
		return reply{status: http.StatusServiceUnavailable, body: "<html><body><h1>503 Service Unavailable</h1></body></html>"}
	case s.limit != nil:
		wait := *s.limit
		s.limit = nil
		return service.limited(wait)
	default:
		return handle(s, r)
	}
}

func (r reply) write(w http.ResponseWriter) {
	if json.Valid([]byte(r.body)) {
		w.Header().Set("Content-Type", "application/json")
	}
	for name, value := range r.header {
		w.Header().Set(name, value)
	}
	w.WriteHeader(r.status)
	_, _ = io.WriteString(w, r.body)
}

func (r reply) retryAfter(wait time.Duration) reply {
	r.header = map[string]string{"Retry-After": strconv.Itoa(int(math.Ceil(wait.Seconds())))}
	return r
}

func (s *Server) hasToken(r request) bool {
	return !s.isRevoked && r.Header.Get("Authorization") == "Bearer "+s.Address.Token
}

// hookKey is the secret in a webhook's URL.
const hookKey = "s3cretHookKey"

func (s *Server) hasHookKey(key string) bool { return !s.isRevoked && key == hookKey }

func (s *Server) keep(r request, m Message) {
	m.Body = r.body
	s.messages = append(s.messages, m)
}

func (s *Server) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

// Messages are those that the service has taken, oldest first.
func (s *Server) Messages() (messages []Message) {
	s.locked(func() { messages = slices.Clone(s.messages) })
	return messages
}

// Requests counts the requests to the service's API, whatever it answered.
func (s *Server) Requests() (n int) {
	s.locked(func() { n = s.requests })
	return n
}

// SetDown makes a proxy answer 503 in the service's place, or ends that.
func (s *Server) SetDown(isDown bool) { s.locked(func() { s.isDown = isDown }) }

// RateLimitOnce refuses the next request as too many. ntfy does not say how long to wait.
func (s *Server) RateLimitOnce(wait time.Duration) { s.locked(func() { s.limit = &wait }) }

// Remove deletes the webhook, blocks the bot, leaves the room or closes the topic.
func (s *Server) Remove() { s.locked(func() { s.isRemoved = true }) }

// RevokeToken ends the token, or the secret in a webhook's URL.
func (s *Server) RevokeToken() { s.locked(func() { s.isRevoked = true }) }
