package filter

import (
	"regexp"
	"slices"
	"strings"

	"belfry/app/model"
)

// Answer is whether a filter matches.
type Answer int

// Maybe means that the answer depends on something that is not known, such as paths that have not been read.
// The order makes "and" the least of two answers, and "or" the greatest.
const (
	No Answer = iota
	Maybe
	Yes
)

func answer(isTrue bool) Answer {
	if isTrue {
		return Yes
	}
	return No
}

// Match tests a subject.
func (f Filter) Match(s *Subject) Answer {
	all := Yes
	for i := range f {
		if all = min(all, f[i].match(s)); all == No {
			break
		}
	}
	return all
}

// Shows tells whether a search lists the subject. It goes by the paths that are stored, however old, and lists what may match.
func (f Filter) Shows(s Subject) bool {
	s.OldestPaths = model.PathsUnread
	return f.Match(&s) != No
}

func (t *Term) match(s *Subject) Answer {
	best := No
	for _, value := range t.Values {
		best = max(best, s.has(t.Key, value))
	}
	if t.IsNegated {
		return Yes - best
	}
	return best
}

func (s *Subject) has(key Key, value string) Answer {
	if s.Event == "" && (key == Actor || key == Event || key == Is && value == Bot) {
		return Maybe
	}
	switch key {
	case Is:
		return answer(s.is(value))
	case Repo, Org:
		return answer(GlobMatches(value, s.namesOfRepo()))
	case Forge:
		return answer(s.isOnForge(value))
	case Author:
		return answer(s.isPerson(s.Author, value))
	case Actor:
		return answer(s.isPerson(s.Actor, value))
	case Label:
		return answer(s.hasLabel(value))
	case Path:
		return s.changes(value)
	case Base:
		return answer(GlobMatches(value, s.Thread.BaseBranch))
	case Reason:
		return answer(s.Reasons.Under(ReasonNamed(value)))
	case Event:
		return answer(string(s.Event) == value)
	case Team:
		return answer(slices.ContainsFunc(s.Teams, func(team string) bool { return s.isTeam(team, value) }))
	default:
		return answer(s.titleHas(value))
	}
}

func (s *Subject) is(value string) bool {
	switch state := s.Thread.State; value {
	case Draft:
		return s.Thread.IsDraft
	case Open:
		return state == model.Open
	case Closed:
		return state == model.Closed || state == model.Merged
	case Merged:
		return state == model.Merged
	case Bot:
		return s.IsBot
	case Failing:
		return s.IsFailing
	case Unread:
		return s.IsUnread
	default:
		return s.Thread.Kind == ThreadKinds[value]
	}
}

func (f *Facts) namesOfRepo() string {
	if f.repoNames == "" {
		f.repoNames = lower(f.Thread.Repo.FullName + "\n" + f.Thread.Repo.Slug)
	}
	return f.repoNames
}

func (f *Facts) isOnForge(value string) bool {
	if f.ForgeName == "" {
		return value == LocalForge
	}
	return value == lower(f.ForgeName) || value == string(f.ForgeKind)
}

func (s *Subject) isPerson(person model.Person, value string) bool {
	if value == Me {
		return s.Reader != 0 && person.UserID == s.Reader
	}
	rest, hasName := strings.CutPrefix(lower(person.Login), value)
	return hasName && (rest == "" || rest == BotSuffix)
}

func (f *Facts) hasLabel(value string) bool {
	if f.labels == "" {
		f.labels = fold(string(f.Thread.Labels))
	}
	for label := range strings.SplitSeq(f.labels, "\n") {
		if label == value {
			return true
		}
	}
	return false
}

func (s *Subject) changes(glob string) Answer {
	if s.Paths.Age > s.OldestPaths {
		return Maybe
	}
	matches, isKnown := s.pathMatches[glob]
	if !isKnown {
		if s.pathMatches == nil {
			s.pathMatches = map[string]bool{}
		}
		matches = GlobMatches(glob, s.Paths.Names)
		s.pathMatches[glob] = matches
	}
	if !matches && s.Paths.IsCut {
		return Maybe
	}
	return answer(matches)
}

// isTeam takes a team's name with or without its organization's.
func (f *Facts) isTeam(team, value string) bool {
	org, _, _ := strings.Cut(f.Thread.Repo.FullName, "/")
	return value == lower(team) || value == lower(org+"/"+team)
}

var threadNumber = regexp.MustCompile(`^[#!]\d+$`)

// IsThreadNumber tells whether a word is one such as #12, which must not find #120.
func IsThreadNumber(word string) bool { return threadNumber.MatchString(word) }

func (f *Facts) titleHas(word string) bool {
	if f.title == "" {
		f.title = fold(f.Thread.Ref + " " + f.Thread.Title + " ")
	}
	for rest := f.title; ; {
		_, after, isFound := strings.Cut(rest, word)
		if !isFound || !IsThreadNumber(word) || after[0] < '0' || after[0] > '9' {
			return isFound
		}
		rest = after
	}
}
