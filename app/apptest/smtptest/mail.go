package smtptest

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"regexp"
	"strings"
)

// Mail is a received message, decoded by the standard library.
type Mail struct {
	To      string // from the envelope
	Helo    string // the name that the client greeted with
	Header  mail.Header
	Subject string
	Text    string
	HTML    string
	Raw     string
}

var link = regexp.MustCompile(`https?://\S+`)

// Link is the first address in the text that contains part, or empty.
func (m Mail) Link(part string) string {
	for _, address := range link.FindAllString(m.Text, -1) {
		if strings.Contains(address, part) {
			return address
		}
	}
	return ""
}

func parse(raw []byte) (Mail, error) {
	message, err := mail.ReadMessage(bytes.NewReader(raw))
	if err != nil {
		return Mail{}, err
	}
	m := Mail{Header: message.Header, Raw: string(raw)}
	if m.Subject, err = new(mime.WordDecoder).DecodeHeader(m.Header.Get("Subject")); err != nil {
		return m, err
	}
	kind, params, err := mime.ParseMediaType(m.Header.Get("Content-Type"))
	if err != nil {
		return m, err
	}
	if kind == "text/plain" {
		m.Text, err = readText(quotedprintable.NewReader(message.Body))
		return m, err
	}
	for parts := multipart.NewReader(message.Body, params["boundary"]); err == nil; {
		var part *multipart.Part
		switch part, err = parts.NextPart(); {
		case errors.Is(err, io.EOF):
			return m, nil
		case err != nil:
		case strings.HasPrefix(part.Header.Get("Content-Type"), "text/html"):
			m.HTML, err = readText(part)
		default:
			m.Text, err = readText(part)
		}
	}
	return m, err
}

func readText(r io.Reader) (string, error) {
	text, err := io.ReadAll(r)
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}
