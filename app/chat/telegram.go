package chat

import (
	"cmp"
	"html"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"belfry/app/model"
)

const (
	telegramLabel = "Telegram"
	telegramAPI   = "https://api.telegram.org"
	// Telegram counts the text without its markup, and ignores any formatting after the first 100 pieces.
	telegramUnits    = 4096
	telegramEntities = 100
	telegramBytes    = 32000
)

var telegram = &Service{
	Kind: model.Telegram, Label: telegramLabel,
	Steps: []string{
		"In Telegram, send /newbot to @BotFather and answer its questions. It gives you a token.",
		"Open your new bot and press Start, or add it to a group and send /start there.",
		"Paste the token here. Belfry finds the chat that wrote to the bot.",
	},
	Fields: []Field{
		{Name: "token", Label: "Bot token", Placeholder: "123456789:AA…"},
		{Name: "room", Label: "Chat", Hint: "A chat's id, or a public channel's @name. Leave it empty if only one chat has written to the bot.", IsOptional: true},
		{Name: "url", Label: "Bot API server", Hint: "Only if you run your own.", Placeholder: telegramAPI, IsOptional: true},
	},
	// The Bots FAQ allows 20 messages a minute in a group, and short bursts above one a second in any chat.
	Pace:  Pace{Burst: 3, Every: 3500 * time.Millisecond},
	check: checkTelegram, complete: findTelegramChat, write: writeTelegram, read: readTelegram,
}

var (
	telegramToken = regexp.MustCompile(`^\d+:[\w-]+$`)
	telegramRoom  = regexp.MustCompile(`^(-?\d{1,19}|@[A-Za-z]\w{3,31})?$`)
)

func checkTelegram(to model.ChatAddress) (_ model.ChatAddress, err error) {
	if to.Token = withoutPrefix(to.Token, "bot"); !telegramToken.MatchString(to.Token) {
		return to, model.Invalid("token", "must be the one from BotFather: digits, a colon, then letters and digits")
	}
	if !telegramRoom.MatchString(to.Room) {
		return to, model.Invalid("room", "must be a chat's id, such as 123456789, or a channel's @name")
	}
	to.URL, err = baseURL(cmp.Or(to.URL, telegramAPI))
	return to, err
}

func telegramMethod(to model.ChatAddress, name string) string {
	return to.URL + "/bot" + to.Token + "/" + name
}

type telegramMessage struct {
	ChatID    string `json:"chat_id"`
	Text      string `json:"text"`
	ParseMode string `json:"parse_mode"`
	Preview   struct {
		IsDisabled bool `json:"is_disabled"`
	} `json:"link_preview_options"`
}

var (
	// Telegram finds @names and /commands by itself, whatever the markup says.
	telegramCommand = regexp.MustCompile(`(^|[^\pL\pN_/])/\b`)
	telegramEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@"+gap)
	htmlTag         = regexp.MustCompile(`<[^>]*>`)

	telegramMarkup = markup{
		escape: func(text string) string {
			return telegramEscaper.Replace(telegramCommand.ReplaceAllString(text, "${0}"+gap))
		},
		link: func(label, url string) string {
			if isOrdinaryLink(url) {
				return htmlLink(label, url)
			}
			return writtenOut(label, "<code>"+html.EscapeString(url)+"</code>") // a tap copies it
		},
		heading: "<b>%s</b>", quote: "<blockquote>%s</blockquote>", note: "<i>%s</i>", newline: "\n",
	}
)

func writeTelegram(to model.ChatAddress, m model.ChatMessage) Request {
	body := telegramMessage{ChatID: to.Room, ParseMode: "HTML"}
	body.Preview.IsDisabled = true
	body.Text = fit(m, func(m model.ChatMessage) (string, bool) {
		text := telegramMarkup.message(m)
		shown := html.UnescapeString(htmlTag.ReplaceAllString(text, ""))
		return text, units(shown) <= telegramUnits && strings.Count(text, "</") <= telegramEntities && len(text) <= telegramBytes
	})
	return post(telegramMethod(to, "sendMessage"), body)
}

type telegramAnswer struct {
	OK          bool   `json:"ok"`
	Code        int    `json:"error_code"`
	Description string `json:"description"`
	Parameters  struct {
		RetryAfter float64 `json:"retry_after"`
		MovedTo    int64   `json:"migrate_to_chat_id"`
	} `json:"parameters"`
}

func readTelegram(a Answer) Outcome {
	body := decode[telegramAnswer](a)
	switch {
	case a.isSuccess() && body.OK:
		return Outcome{}
	case body.Code != a.Status || body.Description == "":
		return a.byStatus()
	case a.Status == http.StatusTooManyRequests:
		return limited.after(seconds(body.Parameters.RetryAfter))
	case a.Status == http.StatusUnauthorized, a.Status == http.StatusNotFound: // the token is part of the path
		return badToken
	case body.Parameters.MovedTo != 0:
		return Outcome{Fate: Gone, Problem: "says that the group has a new id, " + strconv.FormatInt(body.Parameters.MovedTo, 10)}
	case a.Status == http.StatusForbidden, strings.Contains(body.Description, "rights"):
		return Outcome{Fate: Gone, Problem: "says that the bot is blocked, or may not write in that chat"}
	case strings.Contains(body.Description, "chat not found"):
		return Outcome{Fate: Gone, Problem: "does not know that chat, or the chat has not started the bot"}
	default:
		return a.failure("")
	}
}
