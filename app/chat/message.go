package chat

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"belfry/app/model"
)

// No service is given more than this of one text, or a longer link.
const (
	maxTextUnits  = 4096
	maxTitleUnits = 256
	maxQuoteUnits = 700
	maxLinkBytes  = 1000
)

const (
	// gap is a zero-width space. It breaks up markup for which a service has no escape.
	gap = "\u200b"
	// openLabel stands for an item's link, so that a sentence is never the label of one.
	openLabel = "Open"
)

// tidy puts each text on one line, so that it cannot pass for another item, and makes the links safe in markup.
func tidy(m model.ChatMessage) model.ChatMessage {
	m.Title, m.URL = cmp.Or(oneLine(m.Title), "Belfry"), safeLink(m.URL)
	items := make([]model.ChatItem, len(m.Items))
	for i, item := range m.Items {
		items[i] = model.ChatItem{Text: cmp.Or(oneLine(item.Text), "…"), URL: safeLink(item.URL), Quote: oneLine(item.Quote), Note: oneLine(item.Note)}
	}
	m.Items = items
	return shortened(m, maxTextUnits)
}

// oneLine also drops the characters that override the direction of text, with which an address can be made to look like another.
func oneLine(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, text)), " ")
}

// A forge's URL is text from outside too, and must not end the markup that holds it.
var linkEscaper = strings.NewReplacer("<", "%3C", ">", "%3E", "|", "%7C", "(", "%28", ")", "%29", " ", "%20")

// safeLink is empty for anything but a web address of a usable length.
func safeLink(link string) string {
	link = linkEscaper.Replace(link)
	if address, err := url.Parse(link); err != nil || !isWeb(address) || len(link) > maxLinkBytes {
		return ""
	}
	return link
}

var ordinaryHost = regexp.MustCompile(`^(?i)(([a-z0-9][a-z0-9-]*\.)+[a-z]{2,}|\d+(\.\d+){3})$`)

// isOrdinaryLink is false for a link at a bare name, such as http://gitea:3000, which some services refuse or
// drop. They do not publish their rules, so this lets through only ordinary domains and IPv4 addresses.
func isOrdinaryLink(link string) bool {
	address, err := url.Parse(link)
	return err == nil && ordinaryHost.MatchString(address.Hostname())
}

// isList says whether the title sums up several items. If not, it only names the place of the news, and follows it.
func isList(m model.ChatMessage) bool { return len(m.Items)+m.More > 1 }

// isOneSentence says whether a message is a sentence alone, as a webhook's message about an event is.
func isOneSentence(m model.ChatMessage) bool {
	return len(m.Items) == 1 && m.More == 0 && m.Items[0] == model.ChatItem{Text: m.Items[0].Text}
}

func andMore(m model.ChatMessage) string { return fmt.Sprintf("and %d more", m.More) }
