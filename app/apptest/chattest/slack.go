package chattest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"belfry/app/model"
)

var slack = service{
	address: model.ChatAddress{URL: "/services/T0001/B0001/" + hookKey},
	routes:  map[string]func(*Server, request) reply{"POST /services/{team}/{bot}/{key}": (*Server).postToSlackHook},
	limited: func(wait time.Duration) reply {
		return reply{status: http.StatusTooManyRequests, body: "rate_limited"}.retryAfter(wait)
	},
}

var slackDM = service{
	address: model.ChatAddress{URL: "/api", Token: "xoxb-1-2-s3cretBotToken"},
	routes: map[string]func(*Server, request) reply{
		"/api/auth.test":             slackMethod((*Server).describeSlackBot),
		"/api/users.lookupByEmail":   slackMethod((*Server).lookUpSlackUser),
		"POST /api/chat.postMessage": slackMethod((*Server).postToSlackUser),
	},
	limited: func(wait time.Duration) reply {
		return reply{status: http.StatusTooManyRequests, body: slackError("ratelimited").body}.retryAfter(wait)
	},
}

// AddUser gives the Slack workspace a member, and returns their id, which is the Room of messages to them.
func (s *Server) AddUser(email string) (id string) {
	s.locked(func() {
		s.users = append(s.users, strings.ToLower(email))
		id = slackUserID(email, s.users)
	})
	return id
}

func slackUserID(email string, users []string) string {
	if i := slices.Index(users, strings.ToLower(email)); i >= 0 {
		return fmt.Sprintf("U%08d", i+1)
	}
	return ""
}

func (s *Server) postToSlackHook(r request) reply {
	m, problem := readSlack(r.body)
	switch {
	case s.isRemoved:
		return reply{status: http.StatusNotFound, body: "no_service"}
	case !s.hasHookKey(r.PathValue("key")):
		return reply{status: http.StatusForbidden, body: "invalid_token"}
	case problem != "":
		return reply{status: http.StatusBadRequest, body: problem}
	}
	s.keep(r, m)
	return reply{status: http.StatusOK, body: "ok"}
}

func slackError(code string) reply {
	return reply{status: http.StatusOK, body: `{"ok":false,"error":"` + code + `"}`}
}

func slackMethod(handle func(*Server, request) reply) func(*Server, request) reply {
	return func(s *Server, r request) reply {
		switch {
		case r.Header.Get("Authorization") == "":
			return slackError("not_authed")
		case s.isRevoked:
			return slackError("token_revoked")
		case !s.hasToken(r):
			return slackError("invalid_auth")
		}
		answer := handle(s, r)
		answer.header = map[string]string{"X-OAuth-Scopes": "chat:write,users:read,users:read.email"}
		return answer
	}
}

func (s *Server) describeSlackBot(request) reply {
	return reply{status: http.StatusOK, body: `{"ok":true,"url":"https://acme.slack.com/","team":"Acme","user":"belfry","team_id":"T0001","user_id":"W0001","bot_id":"B0001"}`}
}

func (s *Server) lookUpSlackUser(r request) reply {
	id := slackUserID(r.URL.Query().Get("email"), s.users)
	if id == "" {
		return slackError("users_not_found")
	}
	return reply{status: http.StatusOK, body: `{"ok":true,"user":{"id":"` + id + `","deleted":false}}`}
}

func (s *Server) postToSlackUser(r request) reply {
	m, problem := readSlack(r.body)
	switch {
	case problem != "":
		return slackError(problem)
	case s.isRemoved, !slices.ContainsFunc(s.users, func(email string) bool { return slackUserID(email, s.users) == m.Room }):
		return slackError("channel_not_found")
	}
	s.keep(r, m)
	return reply{status: http.StatusOK, body: `{"ok":true,"channel":"D0001","ts":"1700000000.000100"}`}
}

type slackElement struct {
	Type, Text, URL, Range string
	UserID                 string `json:"user_id"`
	Verbatim               bool
	Elements               []slackElement
}

var (
	slackControl  = regexp.MustCompile(`<([^<>|]*)(?:\|([^<>]*))?>`)
	slackEntities = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">")
)

func readSlack(data []byte) (m Message, problem string) {
	var body struct {
		Channel, Text string
		Blocks        []struct {
			Text     *slackElement
			Elements []slackElement
		}
	}
	var raw struct{ Blocks json.RawMessage }
	switch {
	case json.Unmarshal(data, &body) != nil, json.Unmarshal(data, &raw) != nil:
		return m, "invalid_payload"
	case body.Text == "" && len(body.Blocks) == 0:
		return m, "no_text"
	case len(body.Blocks) > 50:
		return m, "invalid_blocks"
	case len(raw.Blocks) > 13200 && len(body.Blocks) > 2: // the limit that people have measured
		return m, "msg_blocks_too_long"
	}
	m.Room = body.Channel
	m.readMrkdwn(body.Text)
	if len(body.Blocks) > 0 { // the text is then only for notifications
		m.Text, m.Links = "", nil
	}
	for _, block := range body.Blocks {
		if block.Text != nil {
			block.Elements = append(block.Elements, *block.Text)
		}
		for _, element := range block.Elements {
			if !m.readSlackElement(element) {
				return m, "invalid_blocks"
			}
			m.show("\n")
		}
	}
	return m, ""
}

func (m *Message) readSlackElement(e slackElement) (isValid bool) {
	switch e.Type {
	case "plain_text":
		m.show(slackEntities.Replace(e.Text))
	case "mrkdwn":
		m.readMrkdwn(e.Text)
		if !e.Verbatim {
			m.ping(atName, e.Text)
		}
	case "text":
		m.show(e.Text)
		return e.Text != ""
	case "link":
		m.show(e.Text)
		m.link(e.URL)
		return e.URL != ""
	case "user", "broadcast":
		m.Pings = append(m.Pings, cmp.Or(e.UserID, e.Range))
		return true
	case "rich_text_section", "rich_text_quote":
		return !slices.ContainsFunc(e.Elements, func(inner slackElement) bool { return !m.readSlackElement(inner) })
	default:
		return false
	}
	return e.Text != "" && units(e.Text) <= 3000
}

func (m *Message) readMrkdwn(text string) {
	m.show(slackEntities.Replace(slackControl.ReplaceAllStringFunc(text, func(control string) string {
		match := slackControl.FindStringSubmatch(control)
		if strings.IndexAny(match[1], "!@") == 0 {
			m.Pings = append(m.Pings, match[1])
		} else if match[2] != "" {
			m.link(slackEntities.Replace(match[1]))
		}
		return cmp.Or(match[2], match[1])
	})))
}
