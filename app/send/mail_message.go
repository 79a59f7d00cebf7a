package send

import (
	"encoding/base64"
	netmail "net/mail"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/wneessen/go-mail"
)

// Mail is one message to one person.
type Mail struct {
	To      string
	Subject string
	Text    string
	HTML    string // without it the text goes alone
	Date    time.Time

	// These go into headers as they are, so they must be ASCII and never text from a user.
	ID             string // the Message-ID, without angle brackets
	InReplyTo      string // an id that all mails of a thread share
	ListID         string
	Reason         string
	UnsubscribeURL string
}

func (m Mail) message(from *netmail.Address) *mail.Msg {
	msg := mail.NewMsg(mail.WithNoDefaultUserAgent())
	msg.FromMailAddress(from)
	msg.ToMailAddress(&netmail.Address{Address: m.To})
	msg.Subject(subjectLine(m.Subject))
	msg.SetDateWithValue(m.Date)
	msg.SetMessageIDWithValue(m.ID)

	header := msg.SetGenHeaderPreformatted
	header("Auto-Submitted", "auto-generated")
	header("X-Auto-Response-Suppress", "All")
	if m.InReplyTo != "" {
		header("In-Reply-To", "<"+m.InReplyTo+">")
		header("References", "<"+m.InReplyTo+">")
	}
	if m.ListID != "" {
		header("List-Id", "<"+m.ListID+">")
	}
	if m.Reason != "" {
		header("X-Belfry-Reason", m.Reason)
	}
	if m.UnsubscribeURL != "" {
		header("List-Unsubscribe", "<"+m.UnsubscribeURL+">")
		header("List-Unsubscribe-Post", "List-Unsubscribe=One-Click")
	}

	msg.SetBodyString(mail.TypeTextPlain, m.Text)
	if m.HTML != "" {
		msg.AddAlternativeString(mail.TypeTextHTML, m.HTML)
	}
	return msg
}

// subjectLine makes one line of text. go-mail encodes only what is not ASCII,
// which leaves two cases to encode here: a word too long to fold, and text that
// a mail client would take for an encoded word.
func subjectLine(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	line := strings.Join(words, " ")
	if !slices.ContainsFunc(words, func(word string) bool { return len(word) > 900 || strings.Contains(word, "=?") }) {
		return line
	}
	var encoded []string
	for runes := range slices.Chunk([]rune(line), 11) { // at most 75 characters an encoded word
		encoded = append(encoded, "=?UTF-8?b?"+base64.StdEncoding.EncodeToString([]byte(string(runes)))+"?=")
	}
	return strings.Join(encoded, " ")
}
