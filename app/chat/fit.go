package chat

import (
	"sort"
	"strings"
	"unicode/utf16"

	"belfry/app/model"
)

// units counts UTF-16 units, the strictest way in which a service may count characters.
func units(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

var unescaped = strings.NewReplacer()

// cut escapes text and cuts it to limit units, never inside an escape.
func cut(text string, escaper *strings.Replacer, limit int) string {
	var out strings.Builder
	for _, r := range text {
		piece := escaper.Replace(string(r))
		if limit -= units(piece); limit < 1 {
			return out.String() + "…"
		}
		out.WriteString(piece)
	}
	return out.String()
}

// fit builds a service's message from as many items as it has room for.
// If not even the first fits, that one's texts are cut until it does.
func fit[T any](m model.ChatMessage, build func(model.ChatMessage) (body T, fits bool)) T {
	if body, fits := build(m); fits {
		return body
	}
	// The search leaves out the whole list, which alone may have no "and N more".
	count := sort.Search(len(m.Items)-1, func(i int) bool {
		_, fits := build(firstItems(m, i+1))
		return !fits
	})
	m = firstItems(m, max(count, 1))
	for limit := maxTextUnits; ; limit = limit * 3 / 4 {
		if body, fits := build(shortened(m, limit)); fits || limit == 0 {
			return body
		}
	}
}

func firstItems(m model.ChatMessage, count int) model.ChatMessage {
	count = min(count, len(m.Items))
	m.Items, m.More = m.Items[:count], m.More+len(m.Items)-count
	return m
}

// shortened cuts each text of a message to limit units. The title and the lesser lines have lower limits of their own.
func shortened(m model.ChatMessage, limit int) model.ChatMessage {
	m.Title = cut(m.Title, unescaped, min(limit, maxTitleUnits))
	items := make([]model.ChatItem, len(m.Items))
	for i, item := range m.Items {
		items[i] = model.ChatItem{
			Text: cut(item.Text, unescaped, limit), URL: item.URL,
			Quote: cut(item.Quote, unescaped, min(limit, maxQuoteUnits)), Note: cut(item.Note, unescaped, min(limit, maxQuoteUnits)),
		}
	}
	m.Items = items
	return m
}
