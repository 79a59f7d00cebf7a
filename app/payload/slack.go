package payload

import "strings"

// Slack's limit on a text object.
const slackTextLimit = 3000

type slackMessage struct {
	Text        string       `json:"text"`
	Blocks      []slackBlock `json:"blocks"`
	UnfurlLinks bool         `json:"unfurl_links"`
}

type slackBlock struct {
	Type     string      `json:"type"`
	Text     *slackText  `json:"text,omitempty"`
	Elements []slackText `json:"elements,omitempty"`
}

type slackText struct {
	Type     string `json:"type"`
	Text     string `json:"text"`
	Verbatim bool   `json:"verbatim,omitempty"`
}

var (
	slackPlain = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	// Mattermost shows "text", always as Markdown, and finds @channel without any
	// markup. Slack would show a backslash, so a zero-width space breaks up
	// mentions and links for both.
	slackMarkup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@\u200b", "]", "]\u200b")
)

// slack gives Slack the sentence in a plain block, where no markup applies.
// "text" is for its notifications, and for Mattermost, which ignores blocks.
func slack(c chat) []byte {
	link := "<" + slackPlain.Replace(c.link) + "|" + fit(c.place, slackMarkup, 200) + ">"
	return marshal(slackMessage{
		Text: link + ": " + fit(c.sentence, slackMarkup, slackTextLimit),
		Blocks: []slackBlock{
			{Type: "section", Text: &slackText{Type: "plain_text", Text: fit(c.sentence, slackPlain, slackTextLimit)}},
			{Type: "context", Elements: []slackText{{Type: "mrkdwn", Text: link, Verbatim: true}}},
		},
	})
}
