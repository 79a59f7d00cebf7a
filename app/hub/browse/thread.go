package browse

import (
	"context"
	"fmt"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/db"
)

// ThreadOverview reads a thread, with one page of its timeline, for someone who may read it.
func (c *Catalog) ThreadOverview(ctx context.Context, user model.User, ref access.ThreadRef, paging model.Paging) (o model.ThreadOverview, err error) {
	if o.Thread, err = c.access.Thread(ctx, user, ref); err != nil {
		return o, err
	}
	t := o.Thread
	if o.Permission, err = c.access.Permission(ctx, user, t.Repo.ID); err != nil {
		return o, err
	}
	// The open page compares these counts with current ones, and shows a banner if they differ.
	// They must not be newer than the content, or a comment that arrives while the page is being
	// read would be neither on the page nor in a banner. So they are read before the timeline,
	// and take the head and the state from the thread that was read above.
	if o.Counts, err = c.live.ThreadCounts(ctx, user.ID, t.ID); err != nil {
		return o, err
	}
	o.Counts.HeadSHA, o.Counts.State = t.HeadSHA, t.State
	if o.Author, err = c.db.Person(ctx, t.AuthorID); err != nil {
		return o, fmt.Errorf("read the author of thread %d: %w", t.ID, err)
	}
	if o.Description, err = c.db.ThreadDescription(ctx, t.ID); err != nil {
		return o, fmt.Errorf("read the description of thread %d: %w", t.ID, err)
	}
	if o.Timeline, err = c.timeline(ctx, user, t, paging); err != nil {
		return o, err
	}
	if err := c.addAssigneesReviewersAndChecks(ctx, &o); err != nil {
		return o, err
	}
	if o.Subscription, err = c.inboxes.Subscription(ctx, user, t); err != nil {
		return o, err
	}
	isOwn := t.Kind != model.Release && t.AuthorID == user.Person().ID
	o.MayEdit = t.Repo.Local() && (isOwn || o.Permission >= model.Write)
	if !o.MayEdit {
		return o, nil
	}
	if o.SuggestedLogins, err = c.db.SuggestedLogins(ctx, t.Repo.ID, t.Repo.OrgID); err != nil {
		return o, fmt.Errorf("suggest people for thread %d: %w", t.ID, err)
	}
	o.SuggestedTeams, err = c.db.SuggestedTeams(ctx, t.Repo.OrgID)
	return o, model.Wrap(err, "suggest teams for thread %d", t.ID)
}

func (c *Catalog) timeline(ctx context.Context, user model.User, thread model.Thread, paging model.Paging) (page model.Page[model.TimelineEntry], err error) {
	rows, err := c.db.ThreadTimeline(ctx, thread.ID, model.EventID(paging.Before), user.ID, paging.Limit+1)
	if err != nil {
		return page, fmt.Errorf("read the timeline of thread %d: %w", thread.ID, err)
	}
	entries := make([]model.TimelineEntry, len(rows))
	for i, row := range rows {
		actor, err := c.db.Person(ctx, row.Event.ActorID)
		if err != nil {
			return page, fmt.Errorf("read the actor of event %d: %w", row.Event.ID, err)
		}
		entries[i] = model.TimelineEntry{Event: row.Event.Model(thread, actor), Body: row.Body}
	}
	return model.NewPage(entries, paging, func(e model.TimelineEntry) int64 { return int64(e.Event.ID) }), nil
}

func (c *Catalog) addAssigneesReviewersAndChecks(ctx context.Context, o *model.ThreadOverview) error {
	assignees, err := c.db.Assignees(ctx, o.Thread.ID)
	if err != nil {
		return fmt.Errorf("read the assignees of thread %d: %w", o.Thread.ID, err)
	}
	o.Assignees = model.Map(assignees, func(p db.Person) string { return p.Login })
	reviewers, err := c.db.ThreadReviewers(ctx, o.Thread.ID)
	if err != nil {
		return fmt.Errorf("read the reviewers of thread %d: %w", o.Thread.ID, err)
	}
	for _, row := range reviewers {
		if isAsked := row.State == model.RequestOpen; isAsked || row.Verdict != "" {
			o.Reviewers = append(o.Reviewers, model.ReviewerStatus{
				Name: row.Name, IsTeam: row.TeamID != 0, IsAsked: isAsked, Verdict: model.Verdict(row.Verdict),
			})
		}
	}
	checks, err := c.db.ChecksAt(ctx, o.Thread.Repo.ID, o.Thread.HeadSHA)
	if err != nil {
		return fmt.Errorf("read the checks of thread %d: %w", o.Thread.ID, err)
	}
	o.Checks = model.Map(checks, func(row db.Check) model.CheckResult {
		return model.CheckResult{Name: row.Name, State: row.State, URL: row.URL}
	})
	return nil
}
