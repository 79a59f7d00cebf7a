package markdown

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// Sanitize rewrites anyone's HTML so that it can stand in a page, inside any element that may hold
// blocks. It loads nothing, runs nothing and closes only what it has opened. link gives the
// address to use for one in the text, or nothing if that is not to be a link.
//
// Nothing is copied but text, escaped: each tag is written anew from the list in elements.go.
// The sanitizing libraries filter tags and leave them unbalanced, and html.Parse reopens an
// unclosed link in every later paragraph, so that a short text could fill the memory.
func Sanitize(page string, link func(address string) string) string {
	s := sanitizer{link: link}
	for token := range meantTokens(page) {
		s.write(token)
	}
	s.closeFrom(0)
	return s.out.String()
}

type sanitizer struct {
	tree
	link func(address string) string
}

func (s *sanitizer) write(token html.Token) {
	switch name := cmp.Or(synonyms[token.Data], token.Data); token.Type {
	case html.TextToken:
		s.text(token.Data)
	case html.EndTagToken:
		s.end(name)
	default:
		s.writeTag(name, token)
	}
}

func (s *sanitizer) writeTag(name string, tag html.Token) {
	e, isKept := elements[name]
	switch {
	case name == "a":
		s.startLink(attribute(tag, "href"))
	case name == "img":
		s.writeMedia("Image", attribute(tag, "alt"), attribute(tag, "src"))
	case name == "video" && attribute(tag, "src") != "":
		s.writeMedia("Video", attribute(tag, "title"), attribute(tag, "src"))
	case name == "input" && attribute(tag, "type") == "checkbox":
		s.inline(TaskBox(slices.ContainsFunc(tag.Attr, func(a html.Attribute) bool { return a.Key == "checked" })))
	case isKept && !s.start(name, attributesOf(name, tag)) && e.isBlock:
		s.text(" ")
	}
}

func (s *sanitizer) startLink(address string) bool {
	if address = strings.TrimSpace(address); address != "" {
		address = s.link(address)
	}
	return address != "" && s.start("a", ` href="`+html.EscapeString(address)+`"`)
}

// writeMedia writes a link in place of what would be loaded. Within a link, as a badge is, it writes only words.
func (s *sanitizer) writeMedia(noun, description, address string) {
	description = strings.TrimSpace(description)
	if slices.Contains(s.open, "a") {
		s.text(cmp.Or(description, noun))
		return
	}
	isLink := s.startLink(address)
	if s.text(noun); description != "" {
		s.text(": " + description)
	}
	if isLink {
		s.end("a")
	}
}

// attributesOf gives the few attributes that Markdown itself needs.
func attributesOf(name string, tag html.Token) string {
	switch name {
	case "table": // A wide table scrolls by itself, which the keyboard can do only if the table takes the focus.
		return ` tabindex="0"`
	case "ol":
		if first, err := strconv.ParseUint(attribute(tag, "start"), 10, 30); err == nil {
			return fmt.Sprintf(` start="%d"`, first)
		}
	case "th", "td":
		if side := attribute(tag, "align"); side == "left" || side == "center" || side == "right" {
			return ` align="` + side + `"`
		}
	}
	return ""
}

func attribute(tag html.Token, key string) string {
	if i := slices.IndexFunc(tag.Attr, func(a html.Attribute) bool { return a.Key == key }); i >= 0 {
		return tag.Attr[i].Val
	}
	return ""
}

// TaskBox is the HTML for the box of an item in a list of tasks.
func TaskBox(isChecked bool) string {
	if isChecked {
		return `<input type="checkbox" disabled checked aria-label="Done">`
	}
	return `<input type="checkbox" disabled aria-label="To do">`
}
