package chat

import (
	"bytes"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"belfry/app/model"
)

const mattermostRunes = 16383 // a longer text is split into several posts

var mattermost = &Service{
	Kind: model.Mattermost, Label: "Mattermost",
	Steps: []string{
		"In Mattermost's main menu, open Integrations, then Incoming Webhooks. If it is missing, ask an administrator.",
		"Add a webhook, and pick a channel.",
		"Paste the webhook's URL here.",
	},
	ForOne: "For messages to you alone, make a private channel first.",
	Fields: webhookField("https://mattermost.example.com/hooks/…"),
	Pace:   Pace{Burst: 10, Every: 100 * time.Millisecond}, // 10 a second, where RateLimitSettings is turned on
	check:  checkWebhook, write: writeMattermost, read: readMattermost,
}

type mattermostMessage struct {
	Text string `json:"text"`
	// The title goes in an attachment, since a post that has one gets no link preview.
	Attachments []mattermostAttachment `json:"attachments"`
}

type mattermostAttachment struct {
	Text string `json:"text"`
}

// Mattermost turns Slack's <!channel> and <url|text> into its own markup before it reads any backslash.
var mattermostMarkup = markup{
	escape: strings.NewReplacer(
		`\`, `\\`, "*", `\*`, "_", `\_`, "~", `\~`, "`", "\\`", "|", `\|`, "[", `\[`, "]", `\]`, "#", `\#`, "$", `\$`,
		"&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@"+gap,
	).Replace,
	link:  markdownLink,
	quote: "> %s\n", note: "_%s_", newline: "\n",
}

func writeMattermost(to model.ChatAddress, m model.ChatMessage) Request {
	text := fit(m, func(m model.ChatMessage) (string, bool) {
		text := mattermostMarkup.items(m)
		return text, utf8.RuneCountInString(text) <= mattermostRunes
	})
	return post(to.URL, mattermostMessage{Text: text, Attachments: []mattermostAttachment{{Text: mattermostMarkup.title(m)}}})
}

type mattermostError struct {
	ID     string `json:"id"`
	Status int    `json:"status_code"`
}

func readMattermost(a Answer) Outcome {
	body := decode[mattermostError](a)
	// Newer servers give every failure the reason "general". Belfry's text is never empty or
	// too long, which leaves a deleted webhook and an archived channel as the causes of a 400.
	reason, isAboutHook := strings.CutPrefix(strings.TrimSuffix(body.ID, ".app_error"), "web.incoming_webhook.")
	switch {
	case a.isSuccess() && string(bytes.TrimSpace(a.Body)) == "ok":
		return Outcome{}
	case body.ID == "" || body.Status != a.Status:
		return a.byStatus()
	case isAboutHook && reason == "invalid":
		return noHook
	case a.Status == http.StatusNotImplemented:
		return Outcome{Fate: Down, Problem: "has incoming webhooks turned off"}
	case isAboutHook && (a.Status == http.StatusForbidden || a.Status == http.StatusNotFound),
		isAboutHook && a.Status == http.StatusBadRequest && reason == "general",
		body.ID == "app.channel.get.existing.app_error":
		return Outcome{Fate: Gone, Problem: "says that the webhook or its channel is gone, or that it may not post there"}
	default:
		return a.failure(body.ID)
	}
}
