// Package filter is the language of searches, saved views, rules and webhook filters:
//
//	path:billing/** label:"needs review",security -author:renovate -is:draft base:main
//
// A filter is a list of terms, and all of them must match. A term matches if any of its values
// does, and a minus before it turns that round. A term without a key looks in the title.
//
// Parse reads a filter, and Filter.Match tests one in memory. Package db turns the same terms
// into SQL, and a property test there holds the two to the same answers. Nothing here does I/O.
package filter

import "slices"

// Past one of these limits a filter is refused.
const (
	MaxLength    = 500 // characters
	MaxValues    = 30  // in all of its terms together
	MaxWildcards = 10  // in one value
)

// Filter is the terms that must all match. An empty one matches everything.
type Filter []Term

// Term is one key with its values, in the form in which they are compared; see keyRule.
type Term struct {
	Key       Key
	Values    []string
	IsNegated bool
}

// Uses tells whether any term has the key.
func (f Filter) Uses(key Key) bool {
	return slices.ContainsFunc(f, func(t Term) bool { return t.Key == key })
}

// AsksFor tells whether a term that is not negated has the key and the value.
func (f Filter) AsksFor(key Key, value string) bool {
	return slices.ContainsFunc(f, func(t Term) bool { return t.Key == key && !t.IsNegated && slices.Contains(t.Values, value) })
}

// IsAboutThread tells whether the filter has the same answer for every event on a thread.
func (f Filter) IsAboutThread() bool {
	return !slices.ContainsFunc(f, func(t Term) bool {
		return slices.Contains([]Key{Actor, Event, Reason, Team}, t.Key) || t.Key == Is && slices.Contains(t.Values, Bot)
	})
}

// PersonalTerm is the first term that means something only for one reader, such as "is:unread". It is empty if there is none.
func (f Filter) PersonalTerm() string {
	for _, t := range f {
		switch {
		case t.Key == Reason:
			return "reason:" + t.Values[0]
		case t.Key == Is && slices.Contains(t.Values, Unread):
			return "is:" + Unread
		case (t.Key == Author || t.Key == Actor) && slices.Contains(t.Values, Me):
			return string(t.Key) + ":" + Me
		}
	}
	return ""
}
