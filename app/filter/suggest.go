package filter

import (
	"cmp"
	"slices"
	"strings"
)

// MaxSuggestions is how many values are offered at once, apart from a key's fixed choices.
const MaxSuggestions = 10

// Caret is the place in a filter at which someone is typing.
type Caret struct {
	Key   Key    // whose value is being typed; Words while it may still become a key
	Typed string // of that key or value, without quotes

	before, after string   // the text around what a suggestion replaces
	listed        []string // the term's earlier values
	isStuck       bool     // nothing can be suggested, as in a quoted word or after an unknown key
}

// Suggestion is something to put at the caret. Taking it makes the text Before+After, with the caret between them.
type Suggestion struct {
	Key           Key
	Value         string // empty if the key alone is suggested
	Before, After string
}

// caretMark stands for the caret while the text is scanned. Clean lets no filter contain it.
const caretMark = "\x00"

// CaretBetween finds the term under a caret that has the text before on its left and after on its right.
func CaretBetween(before, after string) Caret {
	text := strings.ReplaceAll(before, caretMark, "") + caretMark
	var last token
	var term string
	for s := (scanner{rest: text}); s.rest != ""; {
		term = strings.TrimLeft(s.rest, " ")
		last, _ = s.next()
	}
	if last.isNegated {
		term = term[1:]
	}
	key, isKnown := last.knownKey()
	if !isKnown {
		typed := strings.TrimSuffix(term, caretMark)
		return Caret{Typed: typed, before: strings.TrimSuffix(text, term), after: after, isStuck: strings.ContainsAny(typed, ":,"+quotes)}
	}
	value := lastValue(term[len(last.key+":"):])
	c := Caret{Key: key, before: strings.TrimSuffix(text, value), after: after, listed: last.values[:len(last.values)-1]}
	c.Typed = strings.TrimSuffix(last.values[len(c.listed)], caretMark)
	if whole := (scanner{rest: strings.TrimSuffix(value, caretMark) + after}); whole.value() != "" && !whole.hasOpenQuote {
		c.after = whole.rest
	}
	return c
}

// lastValue is the end of a list of values, from where its last one begins.
func lastValue(values string) string {
	for {
		values = strings.TrimLeft(values, " ")
		s := scanner{rest: values}
		if s.value(); s.rest == "" {
			return values
		}
		values = s.rest[1:]
	}
}

// Suggest offers what fits the caret, best first. Names are the values that its key could have, most relevant first.
// For Path they are the paths of files. Unless isPersonal is set, it offers nothing that PersonalTerm would find.
func (c Caret) Suggest(names []string, isPersonal bool) []Suggestion {
	var all []Suggestion
	switch {
	case c.isStuck:
	case c.Key == Words:
		all = c.keys()
	case c.Key.Choices() != nil:
		all = c.values(c.Key.Choices())
	default:
		if c.Key == Path {
			names = nextInPaths(names, c.Typed)
		} else if isPersonal && (c.Key == Author || c.Key == Actor) {
			names = append([]string{Me}, names...)
		}
		all = c.values(names)
		all = all[:min(len(all), MaxSuggestions)]
	}
	if len(all) == 1 && all[0].Value == c.Typed && c.Key != Words {
		return nil
	}
	return slices.DeleteFunc(all, func(s Suggestion) bool {
		return !isPersonal && Filter{{Key: s.Key, Values: []string{s.Value}}}.PersonalTerm() != ""
	})
}

// keys also offers is:draft to someone who types "dra".
func (c Caret) keys() (all []Suggestion) {
	typed, after := lower(c.Typed), c.after
	if rest := keyPrefix.FindString(typed + after); typed != "" && len(rest) > len(typed) {
		after = after[len(rest)-len(typed):] // another key in place of this one keeps its values
	} else {
		after = spaced(after)
	}
	for _, key := range Keys {
		if strings.HasPrefix(string(key), typed) || meantKeys[typed] == key {
			all = append(all, Suggestion{Key: key, Before: c.before + string(key) + ":", After: after})
		}
	}
	for _, value := range Is.Choices() {
		if len(typed) > 1 && strings.HasPrefix(value, typed) {
			all = append(all, Suggestion{Key: Is, Value: value, Before: c.before + string(Is) + ":" + value + " ", After: strings.TrimLeft(c.after, " ")})
		}
	}
	return all
}

func spaced(after string) string {
	if after == "" || after[0] == ' ' {
		return after
	}
	return " " + after
}

// values puts the names that begin with what was typed before those that only contain it.
func (c Caret) values(names []string) (all []Suggestion) {
	typed, seen := fold(c.Typed), map[string]bool{"": true}
	for _, value := range c.listed {
		seen[fold(value)] = true
	}
	for _, name := range names {
		if folded := fold(name); !seen[folded] && strings.Contains(folded, typed) {
			seen[folded] = true
			all = append(all, c.taking(name))
		}
	}
	rank := func(s Suggestion) int { return min(strings.Index(fold(s.Value), typed), 1) }
	slices.SortStableFunc(all, func(a, b Suggestion) int { return cmp.Compare(rank(a), rank(b)) })
	return all
}

// taking ends the term, unless more values follow or the value is a folder that one may go into.
func (c Caret) taking(value string) Suggestion {
	s := Suggestion{Key: c.Key, Value: value, Before: c.before + Quote(value), After: c.after}
	switch {
	case strings.HasPrefix(c.after, ","):
	case c.Key == Path && strings.HasSuffix(value, "/"):
		s.After = spaced(c.after)
	default:
		s.Before, s.After = s.Before+" ", strings.TrimLeft(c.after, " ")
	}
	return s
}

// nextInPaths cuts each path that contains what was typed after the name in which that ends. Folders come first.
func nextInPaths(paths []string, typed string) []string {
	var folders, files []string
	for _, path := range paths {
		at := strings.Index(lower(path), lower(typed))
		if at < 0 {
			continue
		}
		if slash := strings.IndexByte(path[at+len(typed):], '/'); slash >= 0 {
			folders = append(folders, path[:at+len(typed)+slash+1])
		} else {
			files = append(files, path)
		}
	}
	slices.Sort(folders)
	slices.Sort(files)
	return append(slices.Compact(folders), slices.Compact(files)...)
}
