//go:build e2e

package ntfy_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/e2e/binary"
	"belfry/e2e/ntfy"
	"belfry/e2e/rig"
)

const topic = "bobs-phone"

// team is a Belfry in which alice asks for reviews in the private repository acme/api, and bob has a protected topic.
type team struct {
	*binary.Belfry
	t           *testing.T
	ntfy        *ntfy.Ntfy
	alice, bob  rig.Client
	token       string // the one that bob has given Belfry
	destination string // its path in the API
}

// startTeam also lets chat messages through to the other hosts.
func startTeam(t *testing.T, otherHosts ...string) *team {
	t.Helper()
	server := ntfy.Start(t, topic)
	s := &team{t: t, ntfy: server, token: server.NewToken()}
	s.Belfry = binary.Start(t, binary.Env{
		"CHAT_ALLOWED_HOSTS": strings.Join(append(otherHosts, server.Host), ","), "WEBHOOK_ALLOWED_HOSTS": server.Host, "BELFRY_RETRY_BASE": "20ms",
	})
	s.alice = s.CreateUser("alice")
	s.alice.Post("/api/orgs", rig.JSON{"login": "acme"})
	s.alice.Post("/api/orgs/acme/repos", rig.JSON{"name": "api", "private": true})
	s.bob = s.addCollaborator("bob")
	added := s.bob.Post(apptest.Destinations, rig.JSON{"kind": "ntfy", "name": "Phone", "url": server.TopicURL(topic), "token": s.token})
	s.destination = fmt.Sprint(apptest.Destinations, "/", added.Created().ID)
	return s
}

func (s *team) addCollaborator(login string) rig.Client {
	s.t.Helper()
	client := s.CreateUser(login)
	s.alice.Put("/api/repos/acme/api/collaborators/"+login, rig.JSON{"permission": "write"})
	return client
}

// ask opens a pull request and asks for reviews.
func (s *team) ask(title string, reviewers ...string) rig.Created {
	s.t.Helper()
	pull := s.alice.Post("/api/repos/acme/api/pulls", rig.JSON{"title": title, "head_sha": apptest.HeadSHA}).Created()
	s.alice.Post(fmt.Sprintf("/api/repos/acme/api/pulls/%d/requested_reviewers", pull.Number), rig.JSON{"reviewers": reviewers})
	return pull
}

// awaitLog waits until someone has exactly n chat deliveries with a status, whose sentence holds detail.
func (s *team) awaitLog(person rig.Client, n int, status, detail string) {
	s.t.Helper()
	var log struct{ Items []apptest.Delivery }
	if !rig.Poll(func() bool {
		person.Get(apptest.Notifications + "/deliveries?limit=200").Into(&log)
		return n == len(slices.DeleteFunc(slices.Clone(log.Items), func(d apptest.Delivery) bool {
			return d.Channel != "chat" || d.Status != status || !strings.Contains(d.Detail, detail)
		}))
	}) {
		s.t.Fatalf("want %d %s with %q, got the log %+v", n, status, detail, log.Items)
	}
}

// wantMessages checks that ntfy has exactly n messages for bob. Once the log says that all was sent, no more can come.
func (s *team) wantMessages(n int) []ntfy.Message {
	s.t.Helper()
	messages := s.ntfy.Messages(topic)
	if len(messages) != n {
		s.t.Fatalf("want %d messages, got %d: %+v", n, len(messages), messages)
	}
	return messages
}

// health is what the API says of someone's one destination.
type health struct {
	Active      bool
	Error       string
	SucceededAt string `json:"succeeded_at"`
}

func (s *team) healthOf(person rig.Client) health {
	s.t.Helper()
	var list struct{ Items []health }
	person.Get(apptest.Destinations).Into(&list)
	return list.Items[0]
}

func (s *team) wantText(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.t.Errorf("want %q in:\n%s", part, text)
		}
	}
}
