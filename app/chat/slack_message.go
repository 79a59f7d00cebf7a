package chat

import (
	"strings"

	"belfry/app/model"
)

const (
	slackTextUnits = 3000 // in one text object
	slackBlocks    = 50
	// Slack refuses blocks that hold much more than this in all, without documenting where.
	slackBlocksBytes   = 12000
	slackFallbackUnits = 4000
)

type slackMessage struct {
	Channel     string       `json:"channel,omitempty"`
	Text        string       `json:"text"` // for notifications, and for servers that ignore blocks
	Blocks      []slackBlock `json:"blocks"`
	UnfurlLinks bool         `json:"unfurl_links"`
	UnfurlMedia *bool        `json:"unfurl_media,omitempty"`
}

type slackBlock struct {
	Type     string         `json:"type"`
	Text     *slackElement  `json:"text,omitempty"`
	Elements []slackElement `json:"elements,omitempty"`
}

type slackElement struct {
	Type     string         `json:"type"`
	Text     string         `json:"text,omitempty"`
	Verbatim bool           `json:"verbatim,omitempty"`
	URL      string         `json:"url,omitempty"`
	Style    slackStyle     `json:"style,omitzero"`
	Elements []slackElement `json:"elements,omitempty"`
}

type slackStyle struct {
	Italic bool `json:"italic"`
}

var (
	slackPlain = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	// Mattermost takes this format too. It shows "text", always as Markdown, and finds @channel without
	// any markup. Slack would show a backslash, so a gap breaks up mentions and links for both.
	slackEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@"+gap, "]", "]"+gap)
	slackMarkup  = markup{escape: slackEscaper.Replace, link: slackLink, heading: "%s", quote: "“%s”", note: "%s", newline: "\n"}
)

func slackLink(label, url string) string {
	if url == "" {
		return label
	}
	return "<" + slackPlain.Replace(url) + "|" + label + ">"
}

// slackMessageOf puts users' text in plain or rich text, where no markup applies. textUnits is the limit on "text".
func slackMessageOf(m model.ChatMessage, textUnits int) slackMessage {
	title := slackElement{Type: "mrkdwn", Text: slackLink(cut(m.Title, slackEscaper, 200), m.URL), Verbatim: true}
	if isOneSentence(m) {
		sentence := m.Items[0].Text
		return slackMessage{
			Text:   title.Text + ": " + cut(sentence, slackEscaper, min(slackTextUnits, textUnits-units(title.Text+": "))),
			Blocks: []slackBlock{{Type: "section", Text: &slackElement{Type: "plain_text", Text: cut(sentence, slackPlain, slackTextUnits)}}, slackContext(title)},
		}
	}
	text := fit(m, func(m model.ChatMessage) (string, bool) {
		text := slackMarkup.message(m)
		return text, units(text) <= textUnits
	})
	blocks := fit(m, func(m model.ChatMessage) ([]slackBlock, bool) {
		blocks := slackBlocksOf(m, title)
		return blocks, len(blocks) <= slackBlocks && len(encode(blocks)) <= slackBlocksBytes
	})
	return slackMessage{Text: text, Blocks: blocks, UnfurlMedia: new(false)}
}

func slackBlocksOf(m model.ChatMessage, title slackElement) (blocks []slackBlock) {
	if isList(m) {
		title.Text = "*" + title.Text + "*"
		blocks = append(blocks, slackBlock{Type: "section", Text: &title})
	}
	for _, item := range m.Items {
		blocks = append(blocks, slackItem(item))
	}
	if m.More > 0 {
		blocks = append(blocks, slackContext(slackElement{Type: "plain_text", Text: andMore(m)}))
	}
	if !isList(m) {
		blocks = append(blocks, slackContext(title))
	}
	return blocks
}

func slackContext(text slackElement) slackBlock {
	return slackBlock{Type: "context", Elements: []slackElement{text}}
}

func slackItem(item model.ChatItem) slackBlock {
	block := slackBlock{Type: "rich_text"}
	add := func(kind string, elements ...slackElement) {
		block.Elements = append(block.Elements, slackElement{Type: kind, Elements: elements})
	}
	if item.URL == "" {
		add("rich_text_section", slackElement{Type: "text", Text: item.Text})
	} else {
		add("rich_text_section", slackElement{Type: "text", Text: item.Text + " · "}, slackElement{Type: "link", Text: openLabel, URL: item.URL})
	}
	if item.Quote != "" {
		add("rich_text_quote", slackElement{Type: "text", Text: item.Quote})
	}
	if item.Note != "" {
		add("rich_text_section", slackElement{Type: "text", Text: item.Note, Style: slackStyle{Italic: true}})
	}
	return block
}
