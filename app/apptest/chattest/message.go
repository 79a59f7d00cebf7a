package chattest

import (
	"regexp"
	"strings"
	"unicode/utf16"
)

// Message is a message as the service understood it.
type Message struct {
	Text  string   // all that a reader sees, with markup resolved
	Links []string // where its links lead, whether they have a label or are written out
	// Labeled are those of its links that show a label in place of their address.
	Labeled []string
	Pings   []string // whom it notifies by name
	Room    string   // the topic, chat, room or user, if the request names one
	Body    []byte   // the request's
}

var (
	writtenLink = regexp.MustCompile(`https?://[^\s<>|”]+`)
	atName      = regexp.MustCompile(`\B(@\w+)`)
)

// show adds text in which all markup has been resolved.
func (m *Message) show(text string) {
	m.Text += strings.ReplaceAll(text, "\u200b", "")
	m.Links = append(m.Links, writtenLink.FindAllString(text, -1)...)
}

func (m *Message) link(url string) {
	m.Links, m.Labeled = append(m.Links, url), append(m.Labeled, url)
}

// ping notes what the first group of a pattern matches.
func (m *Message) ping(pattern *regexp.Regexp, text string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		m.Pings = append(m.Pings, match[1])
	}
}

func units(text string) int { return len(utf16.Encode([]rune(text))) }
