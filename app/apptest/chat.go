package apptest

import (
	"fmt"
	"maps"
	"strings"

	"belfry/app/apptest/chattest"
	"belfry/app/model"
)

// Destinations is where a person's destinations are in the API.
const Destinations = "/api/user/destinations"

// ChatServices lets chat messages through to the services.
func ChatServices(services ...*chattest.Server) Option {
	return Env("CHAT_ALLOWED_HOSTS", strings.Join(model.Map(services, func(s *chattest.Server) string { return s.Host }), ","))
}

// AddDestination adds a service's address, with any further fields, and returns the destination's path in the API.
// For slack_dm it first has the administrator save the bot, and gives the person an account in Slack.
func (c Client) AddDestination(kind model.ChatKind, service *chattest.Server, more JSON) string {
	c.App.T.Helper()
	in := JSON{"kind": kind, "url": service.Address.URL, "token": service.Address.Token, "room": service.Address.Room}
	if kind == model.SlackDM {
		c.App.Admin().Put("/api/admin/slack-bot", JSON{"url": service.Address.URL, "token": service.Address.Token})
		service.AddUser(c.header.Get("Sudo") + "@example.com")
		in = JSON{"kind": kind}
	}
	maps.Copy(in, more)
	return fmt.Sprint(Destinations, "/", c.Post(Destinations, in).ID())
}

// WantChats does the work that is due, and checks that a service has taken exactly n messages, the last of which says each of the texts.
func (a *App) WantChats(service *chattest.Server, n int, texts ...string) []chattest.Message {
	a.T.Helper()
	a.Settle()
	messages := service.Messages()
	if len(messages) != n {
		a.T.Fatalf("want %d chat messages, got %d: %q", n, len(messages), model.Map(messages, func(m chattest.Message) string { return m.Text }))
	}
	for _, text := range texts {
		if last := messages[n-1].Text; !strings.Contains(last, text) {
			a.T.Fatalf("the chat message does not say %q:\n%s", text, last)
		}
	}
	return messages
}
