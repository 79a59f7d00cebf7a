package chattest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"belfry/app/model"
)

var telegram = service{
	address: model.ChatAddress{Token: "123456789:AAs3cretBotToken-abcdefghijklmnopqr", Room: "4242"},
	routes: map[string]func(*Server, request) reply{
		"POST /{bot}/sendMessage": telegramMethod((*Server).sendToTelegram),
		"/{bot}/getUpdates":       telegramMethod((*Server).listTelegramUpdates),
	},
	limited: func(wait time.Duration) reply {
		return reply{status: http.StatusTooManyRequests, body: fmt.Sprintf(
			`{"ok":false,"error_code":429,"description":"Too Many Requests: retry after %.0[1]f","parameters":{"retry_after":%.0[1]f}}`, wait.Seconds())}
	},
}

var (
	telegramPing = regexp.MustCompile(`(?:^|[^\pL\pN_])(@\w{2,32})\b`)
	// A command counts as a ping, since a tap on it sends it to the chat.
	telegramCommand = regexp.MustCompile(`(?:^|[^\pL\pN_/<>])(/\w{1,64})\b`)
	telegramTags    = []string{"a", "b", "strong", "i", "em", "u", "s", "code", "pre", "blockquote", "tg-spoiler"}
)

// WriteToBot has a Telegram chat write to the bot, which may then write back.
// The Room of Address has done that too long ago for getUpdates to list it.
func (s *Server) WriteToBot(chat int64) { s.locked(func() { s.chats = append(s.chats, chat) }) }

func telegramError(status int, description string) reply {
	return reply{status: status, body: fmt.Sprintf(`{"ok":false,"error_code":%d,"description":%q}`, status, description)}
}

func telegramMethod(handle func(*Server, request) reply) func(*Server, request) reply {
	return func(s *Server, r request) reply {
		if s.isRevoked || r.PathValue("bot") != "bot"+s.Address.Token {
			return telegramError(http.StatusUnauthorized, "Unauthorized")
		}
		return handle(s, r)
	}
}

func (s *Server) listTelegramUpdates(request) reply {
	var updates []string
	for i, chat := range s.chats {
		updates = append(updates, fmt.Sprintf(`{"update_id":%d,"message":{"chat":{"id":%d,"first_name":"Bob","type":"private"},"text":"/start"}}`, i+1, chat))
	}
	return reply{status: http.StatusOK, body: `{"ok":true,"result":[` + strings.Join(updates, ",") + `]}`}
}

func (s *Server) sendToTelegram(r request) reply {
	var body struct {
		ChatID    json.RawMessage `json:"chat_id"` // a number or a string
		Text      string
		ParseMode string `json:"parse_mode"`
	}
	if json.Unmarshal(r.body, &body) != nil || body.Text == "" {
		return telegramError(http.StatusBadRequest, "Bad Request: message text is empty")
	}
	m := Message{Room: strings.Trim(string(body.ChatID), `"`)}
	prose, tags := body.Text, []string(nil)
	if body.ParseMode == "HTML" {
		prose, tags = m.readHTML(body.Text, hasDottedHost)
	} else {
		m.show(body.Text)
	}
	switch {
	case m.Room != s.Address.Room && !slices.ContainsFunc(s.chats, func(chat int64) bool { return fmt.Sprint(chat) == m.Room }):
		return telegramError(http.StatusBadRequest, "Bad Request: chat not found")
	case s.isRemoved:
		return telegramError(http.StatusForbidden, "Forbidden: bot was blocked by the user")
	case slices.ContainsFunc(tags, func(tag string) bool { return !slices.Contains(telegramTags, tag) }):
		return telegramError(http.StatusBadRequest, "Bad Request: can't parse entities: Unsupported start tag")
	case len(tags) > 100: // the real one takes the message, and drops the links after these
		return telegramError(http.StatusBadRequest, "Bad Request: ENTITIES_TOO_LONG")
	case units(m.Text)+strings.Count(body.Text, "\u200b") > 4096:
		return telegramError(http.StatusBadRequest, "Bad Request: message is too long")
	}
	m.ping(telegramPing, prose)
	m.ping(telegramCommand, prose)
	s.keep(r, m)
	return reply{status: http.StatusOK, body: fmt.Sprintf(`{"ok":true,"result":{"message_id":%d}}`, len(s.messages))}
}
