package browse

import (
	"context"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/db"
)

// ThreadOverview reads a thread, with one page of its timeline, for someone who may.
func (s *Catalog) ThreadOverview(ctx context.Context, user model.User, ref access.ThreadRef, paging model.Paging) (o model.ThreadOverview, err error) {
	if o.Thread, err = s.access.Thread(ctx, user, ref); err != nil {
		return o, err
	}
	t := o.Thread
	if o.Permission, err = s.access.Permission(ctx, user, t.Repo.ID); err != nil {
		return o, err
	}
	// The counts are never newer than the content, so what arrives meanwhile gets its banner.
	if o.Counts, err = s.live.ThreadCounts(ctx, user.ID, t.ID); err != nil {
		return o, err
	}
	o.Counts.HeadSHA, o.Counts.State = t.HeadSHA, t.State
	if o.Author, err = s.db.Person(ctx, t.AuthorID); err != nil {
		return o, err
	}
	if o.Description, err = s.db.ThreadDescription(ctx, t.ID); err != nil {
		return o, err
	}
	if o.Timeline, err = s.timeline(ctx, user, t, paging); err != nil {
		return o, err
	}
	if err := s.addStandings(ctx, &o); err != nil {
		return o, err
	}
	if o.Subscription, err = s.inboxes.Subscription(ctx, user, t); err != nil {
		return o, err
	}
	isOwn := t.Kind != model.Release && t.AuthorID == user.Person().ID
	if o.MayEdit = t.Repo.Local() && (isOwn || o.Permission >= model.Write); !o.MayEdit {
		return o, nil
	}
	if o.SuggestedLogins, err = s.db.SuggestedLogins(ctx, t.Repo.ID, t.Repo.OrgID); err != nil {
		return o, err
	}
	o.SuggestedTeams, err = s.db.SuggestedTeams(ctx, t.Repo.OrgID)
	return o, err
}

func (s *Catalog) timeline(ctx context.Context, user model.User, thread model.Thread, paging model.Paging) (page model.Page[model.TimelineEntry], err error) {
	rows, err := s.db.ThreadTimeline(ctx, thread.ID, model.EventID(paging.Before), user.ID, paging.Limit+1)
	if err != nil {
		return page, err
	}
	entries := make([]model.TimelineEntry, len(rows))
	for i, row := range rows {
		actor, err := s.db.Person(ctx, row.Event.ActorID)
		if err != nil {
			return page, err
		}
		entries[i] = model.TimelineEntry{Event: row.Event.Model(thread, actor), Body: row.Body}
	}
	return model.NewPage(entries, paging, func(e model.TimelineEntry) int64 { return int64(e.Event.ID) }), nil
}

// addStandings adds the assignees, the reviewers and the checks.
func (s *Catalog) addStandings(ctx context.Context, o *model.ThreadOverview) error {
	assignees, err := s.db.Assignees(ctx, o.Thread.ID)
	if err != nil {
		return err
	}
	o.Assignees = model.Map(assignees, func(p db.Person) string { return p.Login })
	reviewers, err := s.db.ThreadReviewers(ctx, o.Thread.ID)
	if err != nil {
		return err
	}
	for _, row := range reviewers {
		if isAsked := row.State == model.RequestOpen; isAsked || row.Verdict != "" {
			o.Reviewers = append(o.Reviewers, model.ReviewerStanding{
				Name: row.Name, IsTeam: row.TeamID != 0, IsAsked: isAsked, Verdict: model.Verdict(row.Verdict),
			})
		}
	}
	checks, err := s.db.ChecksAt(ctx, o.Thread.Repo.ID, o.Thread.HeadSHA)
	o.Checks = model.Map(checks, func(c db.Check) model.CheckResult { return model.CheckResult{Name: c.Name, State: c.State, URL: c.URL} })
	return err
}
