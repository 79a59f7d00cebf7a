package chat

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"belfry/app/model"
)

// Discord's limits on an embed. Together they stay under its total of 6,000.
const (
	discordTitleUnits       = 256
	discordDescriptionUnits = 4096
)

const discordContentUnits = 2000 // in a message without an embed

var discord = &Service{
	Kind: model.Discord, Label: "Discord",
	Steps: []string{
		"In Discord, open a channel's settings, then Integrations, then Webhooks.",
		"Choose New Webhook, then Copy Webhook URL.",
		"Paste the URL here. To post in a thread, add ?thread_id= and the thread's id.",
	},
	ForOne: "For messages to you alone, make a server of your own first.",
	Fields: webhookField("https://discord.com/api/webhooks/…"),
	// Discord gives its limits only in its answers: 5 requests in 2 seconds for a webhook, and 30 a minute for a channel.
	Pace:  Pace{Burst: 5, Every: 2400 * time.Millisecond},
	check: checkWebhook, write: writeDiscord, read: readDiscord,
}

type discordMessage struct {
	Embeds          []discordEmbed `json:"embeds"`
	AllowedMentions struct {
		Parse [0]string `json:"parse"` // empty: the message pings nobody
	} `json:"allowed_mentions"`
}

type discordEmbed struct {
	Title       string `json:"title"`
	URL         string `json:"url,omitempty"`
	Description string `json:"description"`
	Color       int    `json:"color"`
	Timestamp   string `json:"timestamp,omitempty"`
}

var (
	discordEscaper = strings.NewReplacer(
		`\`, `\\`, "*", `\*`, "_", `\_`, "~", `\~`, "`", "\\`", "|", `\|`,
		"[", `\[`, "]", `\]`, "<", `\<`, ">", `\>`, "@", "@"+gap,
	)
	discordMarkup = markup{escape: discordEscaper.Replace, link: discordLink, quote: "> %s", note: "*%s*", newline: "\n"}
)

func discordLink(label, url string) string {
	if isOrdinaryLink(url) {
		return markdownLink(label, url)
	}
	return "<" + url + ">"
}

func writeDiscord(to model.ChatAddress, m model.ChatMessage) Request {
	embed := discordEmbed{Title: cut(m.Title, discordEscaper, discordTitleUnits), Color: discordColor(m.Event)}
	if m.At != 0 {
		embed.Timestamp = m.At.String()
	}
	var lastLine string
	if m.URL == "" || isOrdinaryLink(m.URL) {
		embed.URL = m.URL
	} else { // Discord would refuse the whole message
		lastLine = "\n<" + m.URL + ">"
	}
	room := discordDescriptionUnits - len(lastLine)
	if isOneSentence(m) {
		embed.Description = cut(m.Items[0].Text, discordEscaper, room)
	} else {
		embed.Description = fit(m, func(m model.ChatMessage) (string, bool) {
			text := discordMarkup.items(m)
			return text, units(text) <= room
		})
	}
	embed.Description += lastLine
	return post(discordWaiting(to.URL), discordMessage{Embeds: []discordEmbed{embed}})
}

// discordWaiting adds wait=true, without which Discord reports no error for a message that it fails to save.
// The rest of the query stays as it is, since a proxy may have signed it.
func discordWaiting(webhook string) string {
	base, rawQuery, _ := strings.Cut(webhook, "?")
	pairs := slices.DeleteFunc(strings.Split(rawQuery, "&"), func(pair string) bool { return pair == "" || strings.HasPrefix(pair, "wait=") })
	return base + "?" + strings.Join(append(pairs, "wait=true"), "&")
}

type discordAnswer struct {
	Content    *string `json:"content"` // of the message that was saved
	Code       int     `json:"code"`
	Message    string  `json:"message"`
	RetryAfter float64 `json:"retry_after"`
}

// Discord's JSON error codes.
const (
	discordUnknownChannel = 10003
	discordUnknownWebhook = 10015
	discordInvalidToken   = 50027
)

func readDiscord(a Answer) Outcome {
	body := decode[discordAnswer](a)
	switch {
	case a.Status == http.StatusNoContent, a.isSuccess() && body.Content != nil:
		if a.Header.Get("X-RateLimit-Remaining") == "0" {
			return Outcome{Wait: a.secondsIn("X-RateLimit-Reset-After")}
		}
		return Outcome{}
	case a.Status == http.StatusTooManyRequests && a.retryAfter() > 0:
		return limited // the header comes first, since old versions of the API count the body's wait in milliseconds
	case a.Status == http.StatusTooManyRequests:
		return limited.after(seconds(body.RetryAfter))
	case body.Code < 10000 || body.Message == "": // lower codes are only statuses
		return a.byStatus()
	case body.Code == discordUnknownWebhook, body.Code == discordInvalidToken:
		return noHook
	case body.Code == discordUnknownChannel:
		return Outcome{Fate: Gone, Problem: "says that the channel or thread no longer exists"}
	default:
		return a.failure(strconv.Itoa(body.Code))
	}
}

func discordColor(event model.EventKind) int {
	switch event {
	case model.PullOpened, model.IssueOpened, model.ReleasePublished, model.DiscussionOpened, model.BranchFixed:
		return 0x1a7f37
	case model.PullMerged, model.IssueClosed:
		return 0x8250df
	case model.PullClosed, model.CheckFailed, model.BranchFailed, model.PullDequeued:
		return 0xcf222e
	case model.ReviewRequested, model.ThreadAssigned, model.PullReady, model.PullUpdated, model.DeploymentRequested:
		return 0xbf8700
	default:
		return 0x59636e
	}
}
