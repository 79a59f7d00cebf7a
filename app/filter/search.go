package filter

import (
	"strings"

	"belfry/app/model"
)

// IsOfUnread tells whether reading a line can take it out of a list.
func IsOfUnread(list model.InboxFilter) bool {
	return list.Unread || Of(list.Query).AsksFor(Is, Unread)
}

// Without is the text of a filter without the terms that have a key.
func Without(text string, key Key) string {
	var kept []string
	for s := (scanner{rest: Clean(text)}); s.rest != ""; {
		before := s.rest
		t, _ := s.next()
		if term, _ := t.term(); term.Key != key {
			kept = append(kept, strings.TrimSuffix(before, s.rest))
		}
	}
	return Clean(strings.Join(kept, ""))
}

// QuoteWord writes a word of a title so that it is not read as a key.
func QuoteWord(word string) string {
	if quoted := Quote(word); quoted != word || !keyPrefix.MatchString(word) {
		return quoted
	}
	return `"` + strings.ReplaceAll(word, `\`, `\\`) + `"`
}
