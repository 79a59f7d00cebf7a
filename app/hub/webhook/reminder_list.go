package webhook

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"belfry/app/filter"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

const (
	// maxReminderLines is the most pull requests that a reminder names. A service may have room for fewer.
	maxReminderLines = 25
	// maxPathReads is the most pull requests whose paths a reminder asks for at a time.
	maxPathReads = 200
)

// waitingList is what a reminder has to tell.
type waitingList struct {
	first        []model.WaitingPull // longest wait first
	total        int
	hasPrivate   bool
	withoutPaths []model.Thread // those whose current paths the filter needs
}

// readWaiting finds the review requests for a webhook's reminder. There may be thousands, so it stays out of the writer.
func (e *Endpoints) readWaiting(ctx context.Context, hook db.Webhook, now model.Time) (list waitingList, err error) {
	// event: chooses among the webhook's events, and a reminder is none of them.
	terms := slices.DeleteFunc(filter.Of(hook.Filter), func(t filter.Term) bool { return t.Key == filter.Event })
	search := requestSearch{q: e.db.Queries, filter: terms, askedBy: now.Add(-scheduleOf(hook).OlderThan)}
	rows, err := e.db.PullsAwaitingReview(ctx, hook.OrgID, hook.RepoID, search.askedBy)
	if err != nil {
		return list, fmt.Errorf("list the pull requests that wait for webhook %d: %w", hook.ID, err)
	}
	var pulls []model.WaitingPull
	for _, row := range rows {
		pull := model.WaitingPull{Thread: row.Thread.Model(model.Repo(row.Repo))}
		if pull.Requests, err = search.requestsOf(ctx, pull.Thread); err != nil {
			return list, fmt.Errorf("read the review requests of thread %d: %w", pull.Thread.ID, err)
		}
		if len(pull.Requests) > 0 {
			pulls, list.hasPrivate = append(pulls, pull), list.hasPrivate || !rules.IsPublic(pull.Thread)
		}
	}
	slices.SortFunc(pulls, func(a, b model.WaitingPull) int {
		return cmp.Or(cmp.Compare(a.Since(), b.Since()), cmp.Compare(a.Thread.ID, b.Thread.ID))
	})
	list.first, list.total, list.withoutPaths = pulls[:min(len(pulls), maxReminderLines)], len(pulls), search.withoutPaths
	for _, pull := range list.first {
		if err := e.addAway(ctx, pull, now); err != nil {
			return list, err
		}
	}
	return list, nil
}

// requestSearch picks the open review requests that are old enough and match a filter.
type requestSearch struct {
	q       *db.Queries
	filter  filter.Filter
	askedBy model.Time

	withoutPaths []model.Thread
}

// requestsOf leaves out those who cannot read the pull request, as Reviews does.
func (s *requestSearch) requestsOf(ctx context.Context, pull model.Thread) (requests []model.WaitingRequest, err error) {
	rows, err := s.q.ThreadReviewers(ctx, pull.ID)
	if err != nil {
		return nil, fmt.Errorf("list its reviewers: %w", err)
	}
	rows = slices.DeleteFunc(rows, func(row db.ThreadReviewersRow) bool {
		return row.State != model.RequestOpen || row.ChangedAt > s.askedBy || !row.HasAccess
	})
	if len(s.filter) > 0 {
		if rows, err = s.matching(ctx, pull, rows); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(rows, func(a, b db.ThreadReviewersRow) int { return cmp.Compare(a.ChangedAt, b.ChangedAt) })
	return model.Map(rows, func(row db.ThreadReviewersRow) model.WaitingRequest {
		return model.WaitingRequest{Awaited: model.Awaited{Name: row.Name, IsTeam: row.TeamID != 0, AskedAt: row.ChangedAt}, UserID: row.UserID, TeamID: row.TeamID}
	}), nil
}

// matching keeps what the filter may match. As with an event, paths that are not known hold nothing back.
func (s *requestSearch) matching(ctx context.Context, pull model.Thread, rows []db.ThreadReviewersRow) (kept []db.ThreadReviewersRow, err error) {
	facts, err := s.q.Facts(ctx, pull)
	if err != nil {
		return nil, fmt.Errorf("read its facts: %w", err)
	}
	var needsPaths bool
	for _, row := range rows {
		subject := filter.Subject{Facts: facts, Event: model.ReviewRequested, IsBot: facts.Author.IsBot}
		if row.TeamID != 0 {
			subject.Teams = []string{row.Name}
		}
		if s.filter.Uses(filter.Actor) {
			if subject.Actor, err = s.q.Person(ctx, row.ActorID); err != nil {
				return nil, fmt.Errorf("read who asked: %w", err)
			}
		}
		needsPaths = needsPaths || facts.Paths.Age != model.PathsCurrent && s.filter.Match(&subject) == filter.Maybe
		if s.filter.Shows(subject) {
			kept = append(kept, row)
		}
	}
	if needsPaths && len(s.withoutPaths) < maxPathReads {
		s.withoutPaths = append(s.withoutPaths, pull)
	}
	return kept, nil
}

func (e *Endpoints) addAway(ctx context.Context, pull model.WaitingPull, now model.Time) (err error) {
	for i := range pull.Requests {
		request := &pull.Requests[i]
		if !request.IsTeam {
			if request.AwayUntil, err = e.notifier.AwayUntil(ctx, request.UserID); err != nil {
				return err
			}
			continue
		}
		away, err := e.db.AwayTeamMembers(ctx, request.TeamID, pull.Thread.AuthorID, now)
		if err != nil {
			return fmt.Errorf("list who is away in team %d: %w", request.TeamID, err)
		}
		request.AwayMembers = model.Map(away, func(m db.AwayTeamMembersRow) model.Awaited {
			return model.Awaited{Name: m.Login, AwayUntil: m.AwayEndsAt}
		})
	}
	return nil
}
