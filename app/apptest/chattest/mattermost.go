package chattest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"time"

	"belfry/app/model"
)

var mattermost = service{
	address: model.ChatAddress{URL: "/hooks/" + hookKey},
	routes:  map[string]func(*Server, request) reply{"POST /hooks/{key}": (*Server).postToMattermost},
	limited: func(wait time.Duration) reply {
		return reply{status: http.StatusTooManyRequests, body: "limit exceeded\n"}.retryAfter(wait)
	},
}

// Mattermost rewrites these pieces of Slack's markup before it reads the Markdown.
var (
	mattermostSlackPing = regexp.MustCompile(`<[!@](\w+)>`)
	mattermostSlackLink = regexp.MustCompile(`<([^\n<|>]+)\|([^|\n>]+)>`)
)

func mattermostError(reason string) reply {
	return reply{status: http.StatusBadRequest, body: fmt.Sprintf(
		`{"id":"web.incoming_webhook.%s.app_error","message":"Failed to handle the payload.","detailed_error":"","request_id":"r1","status_code":400}`, reason)}
}

func (s *Server) postToMattermost(r request) reply {
	var body struct {
		Text        string
		Attachments []struct{ Text string }
	}
	switch {
	case json.Unmarshal(r.body, &body) != nil:
		return mattermostError("decode")
	case s.isRemoved, !s.hasHookKey(r.PathValue("key")), body.Text == "" && body.Attachments == nil:
		return mattermostError("general")
	}
	// A text that is too long becomes several posts.
	text := []rune(body.Text)
	for ; len(text) > 16383; text = text[16383:] {
		var part Message
		part.readMattermost(string(text[:16383]))
		s.keep(r, part)
	}
	var m Message
	m.readMattermost(string(text))
	for _, attachment := range body.Attachments {
		m.readMattermost(attachment.Text)
	}
	s.keep(r, m)
	return reply{status: http.StatusOK, body: "ok"}
}

func (m *Message) readMattermost(text string) {
	text = mattermostSlackLink.ReplaceAllString(mattermostSlackPing.ReplaceAllString(text, "@$1"), "[$2]($1)")
	m.ping(atName, m.readMarkdown(text, anyLink))
}
