package chattest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"time"

	"belfry/app/model"
)

const teamsPath = "/powerautomate/automations/direct/workflows/0a1b2c/triggers/manual/paths/invoke"

// A real workflow answers 202 to a card that is malformed or too large, and then fails unseen. This one refuses it.
var teams = service{
	address: model.ChatAddress{URL: teamsPath + "?api-version=1&sp=%2Ftriggers%2Fmanual%2Frun&sv=1.0&sig=" + hookKey},
	routes:  map[string]func(*Server, request) reply{"POST " + teamsPath: (*Server).postToTeams},
	limited: func(wait time.Duration) reply {
		return teamsError(http.StatusTooManyRequests, "WorkflowRequestsThrottled").retryAfter(wait)
	},
}

var (
	teamsPing = regexp.MustCompile(`<at>(.*?)</at>`)
	teamsDate = regexp.MustCompile(`\{\{(DATE|TIME)\(.*?\)\}\}`)
)

func teamsError(status int, code string) reply {
	return reply{status: status, body: fmt.Sprintf(`{"error":{"code":%q,"message":"The request failed."}}`, code)}
}

type teamsElement struct {
	Type, Text, Version string
	Body, Inlines       []teamsElement
	SelectAction        struct{ Type, URL string }
}

func (s *Server) postToTeams(r request) reply {
	var body struct {
		Type        string
		Attachments []struct {
			ContentType string
			Content     teamsElement
		}
	}
	invalid := teamsError(http.StatusBadRequest, "InvalidRequestContent")
	switch {
	case !s.hasHookKey(r.URL.Query().Get("sig")):
		return teamsError(http.StatusUnauthorized, "AuthorizationFailed")
	case s.isRemoved:
		return teamsError(http.StatusNotFound, "WorkflowNotFound")
	case len(r.body) > 21000: // 28 KB with what Teams adds
		return teamsError(http.StatusRequestEntityTooLarge, "RequestEntityTooLarge")
	case json.Unmarshal(r.body, &body) != nil, body.Type != "message", len(body.Attachments) == 0:
		return invalid
	}
	var m Message
	for _, attachment := range body.Attachments {
		card := attachment.Content
		if attachment.ContentType != "application/vnd.microsoft.card.adaptive" || card.Type != "AdaptiveCard" || card.Version == "" {
			return invalid
		}
		m.readTeams(card.Body)
	}
	s.keep(r, m)
	return reply{status: http.StatusAccepted}
}

func (m *Message) readTeams(elements []teamsElement) {
	for _, element := range elements {
		text := teamsDate.ReplaceAllString(element.Text, "1/1/2026")
		m.ping(teamsPing, text)
		switch element.Type {
		case "TextBlock":
			m.readMarkdown(text, anyLink)
		case "TextRun":
			m.show(text)
		case "RichTextBlock":
			m.readTeams(element.Inlines)
			m.show("\n")
		}
		if element.SelectAction.Type == "Action.OpenUrl" {
			m.link(element.SelectAction.URL)
		}
	}
}
