package views

import (
	"errors"

	"belfry/app/filter"
	"belfry/app/model"
)

// Search is what was typed in a search box, and what became of it.
type Search struct {
	Text     string
	Terms    filter.Filter
	Mistakes []string
	Err      error // it is past a limit, so nothing was searched
	Lack     model.LackOfPaths
}

// ParseSearch reads a search box.
func ParseSearch(text string) Search {
	s := Search{Text: filter.Clean(text)}
	s.Terms, s.Mistakes, s.Err = filter.ParseSearch("filter", text)
	return s
}

func (s Search) lackSentence() string {
	pulls := func(count int) string {
		if s.Lack.MayBeMore {
			return "at least " + Plural(count, "pull request")
		}
		return Plural(count, "pull request")
	}
	switch {
	case s.Lack.Coming > 0 && s.Lack.NotComing > 0:
		return "Changed files are still being read for " + pulls(s.Lack.Coming) + ", and cannot be read for " + pulls(s.Lack.NotComing) + "."
	case s.Lack.Coming > 0:
		return "Changed files are still being read for " + pulls(s.Lack.Coming) + "."
	case s.Lack.NotComing > 0:
		return "Changed files cannot be read for " + pulls(s.Lack.NotComing) + ", so this list may be wrong about them."
	default:
		return ""
	}
}

// refusal ends a sentence that begins with "The search".
func (s Search) refusal() string {
	if refusal, ok := errors.AsType[*model.Error](s.Err); ok {
		return refusal.Message
	}
	return ""
}
