package chattest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"time"

	"belfry/app/model"
)

// Any topic takes the token. Those whose names begin with "public" need none.
var ntfy = service{
	address: model.ChatAddress{URL: "/belfry-alerts", Token: "tk_7eevizlsiwf9yi4uxsrs83r4352o0"},
	routes:  map[string]func(*Server, request) reply{"POST /{$}": (*Server).publishToNtfy},
	limited: func(time.Duration) reply { return ntfyError(42901, "limit reached: too many requests") },
}

var (
	ntfyName   = regexp.MustCompile(`^[-_A-Za-z0-9]{1,64}$`)
	ntfyPublic = regexp.MustCompile(`^public`)
)

func ntfyError(code int, text string) reply {
	return reply{status: code / 100, body: fmt.Sprintf(`{"code":%d,"http":%d,"error":%q}`, code, code/100, text)}
}

func (s *Server) publishToNtfy(r request) reply {
	var body struct {
		Topic, Title, Message, Click string
		SequenceID                   string `json:"sequence_id"`
	}
	isAnonymous := r.Header.Get("Authorization") == ""
	switch {
	case !isAnonymous && !s.hasToken(r):
		return ntfyError(40101, "unauthorized")
	case len(r.body) >= 8192:
		return ntfyError(41303, "JSON body too large")
	case json.Unmarshal(r.body, &body) != nil:
		return ntfyError(40024, "invalid request: request body must be valid JSON")
	case !ntfyName.MatchString(body.Topic):
		return ntfyError(40009, "invalid request: topic invalid")
	case s.isRemoved, isAnonymous && !ntfyPublic.MatchString(body.Topic):
		return ntfyError(40301, "forbidden")
	case body.SequenceID != "" && !ntfyName.MatchString(body.SequenceID):
		return ntfyError(40049, "invalid request: sequence ID invalid")
	case len(body.Message) >= 4096: // it would be an attachment
		return ntfyError(40014, "invalid request: attachments not allowed")
	}
	m := Message{Room: body.Topic}
	m.show(body.Title + "\n" + cmp.Or(body.Message, "triggered"))
	if body.Click != "" {
		m.link(body.Click)
	}
	s.keep(r, m)
	return reply{status: http.StatusOK, body: fmt.Sprintf(`{"id":"m%011d","time":1700000000,"event":"message","topic":%q}`, s.requests, body.Topic)}
}
