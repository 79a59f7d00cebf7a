package chat

import (
	"fmt"
	"html"
	"strings"

	"belfry/app/model"
)

// markup is how a service that takes one text writes its parts. The formats each hold one %s.
type markup struct {
	escape               func(text string) string
	link                 func(label, url string) string // the label is escaped already
	heading, quote, note string
	newline              string
}

// message is the whole text. It begins with the news, which is what a phone shows.
func (k markup) message(m model.ChatMessage) string {
	if isList(m) {
		return fmt.Sprintf(k.heading, k.title(m)) + k.newline + k.newline + k.items(m)
	}
	return k.items(m) + k.newline + k.title(m)
}

func (k markup) title(m model.ChatMessage) string {
	if m.URL == "" {
		return k.escape(m.Title)
	}
	return k.link(k.escape(m.Title), m.URL)
}

func (k markup) items(m model.ChatMessage) string {
	var parts []string
	for _, item := range m.Items {
		parts = append(parts, k.item(item))
	}
	if m.More > 0 {
		parts = append(parts, andMore(m))
	}
	return strings.Join(parts, k.newline+k.newline)
}

func (k markup) item(item model.ChatItem) string {
	text := k.escape(item.Text)
	if item.URL != "" {
		text += " · " + k.link(openLabel, item.URL)
	}
	if item.Quote != "" {
		text += k.newline + fmt.Sprintf(k.quote, k.escape(item.Quote))
	}
	if item.Note != "" {
		text += k.newline + fmt.Sprintf(k.note, k.escape(item.Note))
	}
	return text
}

// plainText is for where no markup applies.
func plainText(escaper *strings.Replacer) markup {
	return markup{escape: escaper.Replace, link: writtenOut, heading: "%s", quote: "“%s”", note: "%s", newline: "\n"}
}

func writtenOut(label, url string) string {
	if label == openLabel {
		return url
	}
	return label + ": " + url
}

var markdownLinkEscaper = strings.NewReplacer(`\`, "%5C", "`", "%60")

func markdownLink(label, url string) string {
	return "[" + label + "](" + markdownLinkEscaper.Replace(url) + ")"
}

func htmlLink(label, url string) string {
	return `<a href="` + html.EscapeString(url) + `">` + label + "</a>"
}
