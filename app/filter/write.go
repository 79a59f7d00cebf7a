package filter

import (
	"strings"

	"belfry/app/model"
)

// Without is the text of a search without the terms that have a key. It writes the others anew, since
// a term such as "label:bug," would otherwise take the word that has come to follow it as a value.
func Without(text string, key Key) string {
	var kept []string
	s := scanner{rest: Clean(text)}
	for t, ok := s.next(); ok; t, ok = s.next() {
		if term, mistake := t.term(); mistake != "" {
			kept = append(kept, t.asWords().String())
		} else if term.Key != key && len(t.values) > 0 {
			kept = append(kept, t.String())
		}
	}
	return strings.Join(kept, " ")
}

// String writes the token so that it is read back as the same term, whatever stands beside it.
func (t token) String() string {
	text := strings.Join(model.Map(t.values, QuoteWord), ",")
	if t.key != "" {
		text = t.key + ":" + strings.Join(model.Map(t.values, Quote), ",")
	}
	if t.isNegated {
		return "-" + text
	}
	return text
}

// Quote writes a value so that it is read back as one value.
func Quote(value string) string {
	if strings.ContainsAny(value, " ,"+quotes) || strings.HasPrefix(value, "-") {
		return inQuotes(value)
	}
	return value
}

// QuoteWord is Quote for a word of a title, which must not be read as a key or an operator either.
func QuoteWord(word string) string {
	if keyPrefix.MatchString(word) || (token{values: []string{word}}).isOperator() {
		return inQuotes(word)
	}
	return Quote(word)
}

func inQuotes(value string) string {
	var quoted strings.Builder
	for _, r := range value {
		if strings.ContainsRune(quotes+`\`, r) {
			quoted.WriteByte('\\')
		}
		quoted.WriteRune(r)
	}
	return `"` + quoted.String() + `"`
}
