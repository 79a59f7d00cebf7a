package filter

import (
	"slices"

	"belfry/app/model"
)

// Facts is what a filter can ask of a thread. It remembers what it has worked out, since one
// event is matched against everyone's rules, so it is for one goroutine and must not be changed.
type Facts struct {
	Thread    model.Thread
	Author    model.Person
	ForgeName string // of its connection; both are empty for a local thread
	ForgeKind model.ForgeKind
	IsFailing bool // a check fails on a pull request's head, or a build's branch still fails
	Paths     model.ChangedPaths

	title, labels, repoNames string
	pathMatches              map[string]bool
}

// With is the facts as they would be if the thread were as given.
func (f *Facts) With(thread model.Thread) *Facts {
	return &Facts{Thread: thread, Author: f.Author, ForgeName: f.ForgeName, ForgeKind: f.ForgeKind, IsFailing: f.IsFailing, Paths: f.Paths}
}

// Subject is what a filter is matched against: a thread, an event on it, and how one reader stands to that.
type Subject struct {
	*Facts
	// Event is empty if the subject is the thread alone. A term about the event then gives Maybe.
	Event model.EventKind
	Actor model.Person
	IsBot bool // see ByBot

	Reader   model.UserID
	Reasons  model.Reasons
	Teams    []string // through which the reader was asked or mentioned
	IsUnread bool

	// OldestPaths is how old the list of paths may be. With an older one, a term about paths gives Maybe.
	OldestPaths model.PathsAge
}

// OfEvent is the subject for an event on the thread, with no reader.
func (f *Facts) OfEvent(event model.Event) Subject {
	return Subject{Facts: f, Event: event.Kind, Actor: event.Actor, IsBot: ByBot(event.Kind, event.Actor.IsBot, f.Author.IsBot)}
}

// For is the subject as a new notification to someone.
func (s Subject) For(to model.Recipient) Subject {
	s.Reader, s.Reasons, s.Teams, s.IsUnread = to.UserID, model.Reasons(to.Reason), nil, true
	if to.Team != "" {
		s.Teams = []string{to.Team}
	}
	return s
}

// RoutineEvents are those that count as a bot's on a bot's thread, whoever caused them. In the others a person speaks to someone.
var RoutineEvents = []model.EventKind{
	model.PullOpened, model.IssueOpened, model.DiscussionOpened, model.ReleasePublished, model.PullMerged, model.PullClosed, model.IssueClosed,
	model.CheckFailed, model.PullDequeued, model.ThreadUpdated,
}

// ByBot is what is:bot asks of an event.
func ByBot(event model.EventKind, isActorBot, isAuthorBot bool) bool {
	return isActorBot || isAuthorBot && slices.Contains(RoutineEvents, event)
}
