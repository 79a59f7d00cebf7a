package filter

import (
	"regexp"
	"strings"
)

// token is a term as it was typed.
type token struct {
	isNegated bool
	key       string // as typed; empty for words
	values    []string
	isQuoted  bool // its first value is
}

// Phones and word processors put curly quotes in place of straight ones.
const quotes = `"“”„`

var keyPrefix = regexp.MustCompile(`^[A-Za-z][A-Za-z_-]*:`)

// scanner cuts a cleaned text into tokens.
type scanner struct {
	rest         string
	hasOpenQuote bool
}

func (s *scanner) next() (t token, ok bool) {
	if s.rest = strings.TrimLeft(s.rest, " "); s.rest == "" {
		return t, false
	}
	if rest, hasMinus := strings.CutPrefix(s.rest, "-"); hasMinus && rest != "" && rest[0] != ' ' {
		t.isNegated, s.rest = true, rest
	}
	prefix := keyPrefix.FindString(s.rest)
	t.key, s.rest = strings.TrimSuffix(prefix, ":"), s.rest[len(prefix):]
	t.isQuoted = strings.IndexAny(s.rest, quotes) == 0
	for hasMore := true; hasMore; s.rest, hasMore = strings.CutPrefix(s.rest, ",") {
		if _, isKey := t.knownKey(); isKey {
			s.skipSpaceBeforeValue()
		}
		if value := s.value(); value != "" {
			t.values = append(t.values, value)
		}
	}
	return t, true
}

func (t token) knownKey() (Key, bool) {
	key := Key(lower(t.key))
	_, isKnown := keyRules[key]
	return key, isKnown && key != Words
}

func beginsWithKey(text string) bool {
	_, isKnown := token{key: strings.TrimSuffix(keyPrefix.FindString(text), ":")}.knownKey()
	return isKnown
}

// skipSpaceBeforeValue lets "label: bug, docs" mean "label:bug,docs", unless another term follows the space.
func (s *scanner) skipSpaceBeforeValue() {
	after := strings.TrimLeft(s.rest, " ")
	if !beginsWithKey(after) && !strings.HasPrefix(after, "-") {
		s.rest = after
	}
}

// value reads up to a space or a comma that is not in quotes. In quotes, a backslash keeps a quote or a backslash as it is.
func (s *scanner) value() string {
	var value strings.Builder
	var isQuoted, isEscaped bool
	text := s.rest
	s.rest = ""
	for i, r := range text {
		switch {
		case isEscaped:
			isEscaped = false
			value.WriteRune(r)
		case isQuoted && r == '\\' && strings.IndexAny(text[i+1:], quotes+`\`) == 0:
			isEscaped = true
		case strings.ContainsRune(quotes, r) && (isQuoted || i == 0):
			isQuoted = !isQuoted
		case !isQuoted && (r == ' ' || r == ','):
			s.rest = text[i:]
			return strings.TrimSpace(value.String())
		default:
			value.WriteRune(r)
		}
	}
	s.hasOpenQuote = s.hasOpenQuote || isQuoted
	return strings.TrimSpace(value.String())
}
