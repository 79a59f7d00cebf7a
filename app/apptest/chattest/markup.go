package chattest

import (
	"bytes"
	"net/url"
	"strings"

	"github.com/yuin/goldmark"
	"golang.org/x/net/html"
)

// readHTML shows HTML, and returns its text outside code, and the names of the tags that it opens.
// A link that keepsLink turns down is shown as its label alone.
func (m *Message) readHTML(source string, keepsLink func(string) bool) (prose string, tags []string) {
	var href string
	var isCode bool
	for tokens := html.NewTokenizer(strings.NewReader(source)); tokens.Next() != html.ErrorToken; {
		switch token := tokens.Token(); token.Type {
		case html.TextToken:
			m.show(token.Data)
			if !isCode {
				prose += token.Data
			}
			if href != "" && href != token.Data && keepsLink(href) {
				m.link(href)
			}
			href = ""
		case html.StartTagToken, html.SelfClosingTagToken:
			tags, isCode, href = append(tags, token.Data), token.Data == "code", target(token)
			if token.Data == "br" {
				m.show("\n")
			}
		default:
			isCode = false
		}
	}
	return prose, tags
}

func target(tag html.Token) string {
	for _, attribute := range tag.Attr {
		if attribute.Key == "href" || attribute.Key == "src" {
			return attribute.Val
		}
	}
	return ""
}

// readMarkdown shows CommonMark, and returns its text outside code.
func (m *Message) readMarkdown(source string, keepsLink func(string) bool) (prose string) {
	var rendered bytes.Buffer
	_ = goldmark.Convert([]byte(source), &rendered) // a buffer takes every write
	prose, _ = m.readHTML(rendered.String(), keepsLink)
	return prose
}

func anyLink(string) bool { return true }

func hasDottedHost(link string) bool {
	address, err := url.Parse(link)
	return err == nil && strings.Contains(address.Hostname(), ".")
}
