package inbox

import (
	"context"
	"fmt"

	"belfry/app/filter"
	"belfry/app/model"
	"belfry/db"
)

// findReviews is what a filter shows of allReviews. It has the paths read that the filter needs.
func (s *Inboxes) findReviews(ctx context.Context, user model.User, f filter.Filter) (model.ReviewsFound, error) {
	all, err := s.allReviews(ctx, user)
	if err != nil {
		return model.ReviewsFound{}, err
	}
	search := &reviewsSearch{q: s.db.Queries, reader: user.ID, filter: f, authors: knownPeople{}}
	search.found.Bots = map[model.PersonID]model.Person{}
	shown := model.Reviews{
		RedBranches: shownOf(ctx, search, all.RedBranches, func(b model.BuildDetails) reviewsEntry {
			return reviewsEntry{thread: b.Thread, event: model.BranchFailed, actor: b.Pusher}
		}),
		Requests: shownOf(ctx, search, all.Requests, func(r model.RequestedReview) reviewsEntry {
			return reviewsEntry{thread: r.Thread, event: model.ReviewRequested, actor: r.AskedBy, reason: model.ReasonReviewRequested, teams: r.Teams}
		}),
		Changed: shownOf(ctx, search, all.Changed, func(p model.ChangedPull) reviewsEntry {
			return reviewsEntry{thread: p.Thread, event: model.PullUpdated, actor: p.Pusher, reason: model.ReasonParticipating}
		}),
		OnMe:     shownOf(ctx, search, all.OnMe, ownEntry),
		OnOthers: shownOf(ctx, search, all.OnOthers, ownEntry),
	}
	if search.err != nil {
		return model.ReviewsFound{}, fmt.Errorf("search the reviews of user %d: %w", user.ID, search.err)
	}
	search.found.Reviews = shown
	search.found.Lack, err = s.wantNewPaths(ctx, search.withoutPaths)
	return search.found, err
}

// reviewsEntry is an entry of Reviews, told as the event that put it there.
type reviewsEntry struct {
	thread model.Thread
	event  model.EventKind
	actor  string // a login; empty if the forge did not say
	reason model.Reason
	teams  []string
}

func ownEntry(pull model.OwnPull) reviewsEntry {
	return reviewsEntry{thread: pull.Thread, event: model.PullOpened, reason: model.ReasonAuthor}
}

// reviewsSearch keeps count while the lists are searched, and stops at its first error.
type reviewsSearch struct {
	q      *db.Queries
	reader model.UserID
	filter filter.Filter

	authors      knownPeople
	found        model.ReviewsFound
	withoutPaths []model.Thread
	err          error
}

// shownOf takes the entries that are not shown out of the list. It does so in place, since they are large and can be thousands.
func shownOf[T any](ctx context.Context, search *reviewsSearch, list []T, entryOf func(T) reviewsEntry) []T {
	shown := list[:0]
	for _, item := range list {
		if search.err != nil {
			return nil
		}
		var isShown bool
		if isShown, search.err = search.shows(ctx, entryOf(item)); isShown {
			shown = append(shown, item)
		} else {
			search.found.Hidden++
		}
	}
	return shown
}

func (r *reviewsSearch) shows(ctx context.Context, entry reviewsEntry) (bool, error) {
	subject, err := r.subjectOf(ctx, entry)
	if err != nil {
		return false, err
	}
	// With no paths to go by, Match says Maybe exactly where they could decide.
	if subject.Paths.Age != model.PathsCurrent && r.filter.Match(&subject) == filter.Maybe {
		r.withoutPaths = append(r.withoutPaths, entry.thread)
	}
	isShown := r.filter.Shows(subject)
	if isShown && subject.IsBot {
		r.found.ByBots++
		r.found.Bots[subject.Author.ID] = subject.Author
	}
	return isShown, nil
}

// subjectOf reads only the author if there is no filter.
func (r *reviewsSearch) subjectOf(ctx context.Context, entry reviewsEntry) (s filter.Subject, err error) {
	s = filter.Subject{Facts: &filter.Facts{}, Event: entry.event, Reader: r.reader, Teams: entry.teams}
	if len(r.filter) == 0 {
		s.Author, err = r.authors.read(ctx, r.q, entry.thread.AuthorID)
	} else {
		s.Facts, err = r.q.Facts(ctx, entry.thread)
	}
	if err != nil {
		return s, fmt.Errorf("read the facts of thread %d: %w", entry.thread.ID, err)
	}
	if s.IsBot = s.Author.IsBot && entry.thread.Kind == model.Pull; len(r.filter) == 0 {
		return s, nil
	}
	line, err := db.OrZero(r.q.LineStanding(ctx, entry.thread.ID, r.reader))
	if err != nil {
		return s, fmt.Errorf("read the line of thread %d: %w", entry.thread.ID, err)
	}
	s.Reasons, s.IsUnread = line.Reasons|model.Reasons(entry.reason), line.IsUnread
	if entry.event == model.PullOpened {
		s.Actor = s.Author
	} else if r.filter.Uses(filter.Actor) {
		actor, err := db.OrZero(r.q.PersonByLogin(ctx, entry.actor, entry.thread.Repo.ConnectionID))
		s.Actor = model.Person(actor)
		return s, model.Wrap(err, "find who acted on thread %d", entry.thread.ID)
	}
	return s, nil
}
