package chattest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"time"

	"belfry/app/model"
)

var discord = service{
	address: model.ChatAddress{URL: "/api/webhooks/1001/" + hookKey},
	routes:  map[string]func(*Server, request) reply{"POST /api/webhooks/{id}/{key}": (*Server).postToDiscord},
	limited: func(wait time.Duration) reply {
		return reply{status: http.StatusTooManyRequests, body: fmt.Sprintf(`{"message":"You are being rate limited.","retry_after":%g,"global":false}`, wait.Seconds())}.retryAfter(wait)
	},
}

var discordPing = regexp.MustCompile(`(@everyone|@here|<@[!&]?\d+>)`)

func discordError(status, code int, text string) reply {
	return reply{status: status, body: fmt.Sprintf(`{"message":%q,"code":%d}`, text, code)}
}

func (s *Server) postToDiscord(r request) reply {
	var body struct {
		Content string
		Embeds  []struct{ Title, URL, Description string }
		Allowed *struct{ Parse []string } `json:"allowed_mentions"`
	}
	invalid := discordError(http.StatusBadRequest, 50035, "Invalid Form Body")
	switch {
	case s.isRemoved:
		return discordError(http.StatusNotFound, 10015, "Unknown Webhook")
	case !s.hasHookKey(r.PathValue("key")):
		return discordError(http.StatusUnauthorized, 50027, "Invalid Webhook Token")
	case json.Unmarshal(r.body, &body) != nil, units(body.Content) > 2000, len(body.Embeds) > 10:
		return invalid
	case body.Content == "" && len(body.Embeds) == 0:
		return discordError(http.StatusBadRequest, 50006, "Cannot send an empty message")
	}
	m, total := Message{Room: r.URL.Query().Get("thread_id")}, 0
	m.readMarkdown(body.Content, hasDottedHost)
	if body.Allowed == nil || len(body.Allowed.Parse) > 0 { // a mention in an embed never pings
		m.ping(discordPing, body.Content)
	}
	for _, embed := range body.Embeds {
		total += units(embed.Title + embed.Description)
		if units(embed.Title) > 256 || units(embed.Description) > 4096 || total > 6000 || embed.URL != "" && !hasDottedHost(embed.URL) {
			return invalid
		}
		if embed.URL != "" {
			m.link(embed.URL)
		}
		m.readMarkdown(embed.Title+"\n\n"+embed.Description, hasDottedHost)
	}
	s.keep(r, m)
	if r.URL.Query().Get("wait") != "true" {
		return reply{status: http.StatusNoContent}
	}
	return reply{status: http.StatusOK, body: fmt.Sprintf(`{"type":0,"content":"","id":"%d","webhook_id":"1001"}`, len(s.messages))}
}
