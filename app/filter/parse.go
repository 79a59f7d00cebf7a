package filter

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"belfry/app/model"
)

// Clean is a filter's text as it is stored and shown: on one line, with single spaces.
func Clean(text string) string {
	isSpace := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\uFEFF' }
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), isSpace), " ")
}

// Parse reads a filter. It refuses one that has a mistake or is past a limit, and names field in the refusal.
func Parse(field, text string) (Filter, error) {
	f, mistakes, err := ParseSearch(field, text)
	if err == nil && len(mistakes) > 0 {
		return nil, model.Invalid(field, "%s", mistakes[0])
	}
	return f, err
}

// ParseSearch is Parse for a search box. It takes a term that has a mistake as words, and lists the mistakes, each as a clause.
func ParseSearch(field, text string) (f Filter, mistakes []string, err error) {
	if n := utf8.RuneCountInString(Clean(text)); n > MaxLength {
		return nil, nil, model.Invalid(field, "has %d characters; the limit is %d", n, MaxLength)
	}
	f, mistakes = read(text)
	values := 0
	for _, term := range f {
		values += len(term.Values)
	}
	if values > MaxValues {
		return nil, nil, model.Invalid(field, "has %d terms, counting each value after a comma; the limit is %d", values, MaxValues)
	}
	return f, mistakes, nil
}

// Of reads a text that Parse or ParseSearch has accepted before.
func Of(text string) Filter {
	f, _ := read(text)
	return f
}

func read(text string) (f Filter, mistakes []string) {
	s := scanner{rest: Clean(text)}
	for t, ok := s.next(); ok; t, ok = s.next() {
		term, mistake := t.term()
		if mistake != "" {
			mistakes = append(mistakes, mistake)
			term, _ = t.asWords().term()
		}
		if len(term.Values) > 0 {
			f = append(f, term)
		}
	}
	if s.hasOpenQuote {
		mistakes = append(mistakes, "a quote is not closed")
	}
	return f, mistakes
}

// asWords is how a search takes a term that has a mistake.
func (t token) asWords() token {
	words := strings.TrimPrefix(t.key+":", ":") + strings.Join(t.values, ",")
	return token{isNegated: t.isNegated, values: []string{words}, isQuoted: true}
}

// isOperator tells whether a word was probably meant as in GitHub's advanced search.
func (t token) isOperator() bool {
	if t.key != "" || t.isQuoted || len(t.values) == 0 {
		return false
	}
	inBrackets, hasBracket := strings.CutPrefix(t.values[0], "(")
	return slices.Contains([]string{"OR", "AND", "NOT"}, t.values[0]) || hasBracket && beginsWithKey(strings.TrimLeft(inBrackets, "(-"))
}

func (t token) term() (term Term, mistake string) {
	key, isKnown := t.knownKey()
	switch {
	case t.key != "" && !isKnown && len(t.values) == 0:
		return term, unknownKey(t.key) + " To look for a word with a colon, put it in quotes"
	case t.key != "" && !isKnown:
		return term, unknownKey(t.key)
	case t.isOperator():
		return term, `there are no OR, AND, NOT or brackets: a comma means "or", as in label:a,b, and a minus means "not"`
	case isKnown && len(t.values) == 0:
		return term, fmt.Sprintf("%q needs a value after its colon", key)
	}
	rule := keyRules[key]
	term = Term{Key: key, IsNegated: t.isNegated}
	for _, typed := range t.values {
		value := rule.normal(typed)
		switch {
		case value == "":
			return term, fmt.Sprintf("%q needs a name, not %s", key, model.Quote(typed))
		case rule.choices != nil && !slices.Contains(rule.choices, value):
			return term, unknownValue(key, typed)
		case rule.isGlob && strings.Count(typed, "*")+strings.Count(typed, "?") > MaxWildcards:
			return term, fmt.Sprintf("%s has more than %d wildcards", model.Quote(typed), MaxWildcards)
		case rule.isGlob && strings.Count(typed, "{") > strings.Count(typed, "}"):
			return term, fmt.Sprintf("%q takes no list in braces; write each pattern in full, with commas between them", key)
		}
		term.Values = append(term.Values, value)
	}
	return term, ""
}
