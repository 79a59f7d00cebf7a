package db

import (
	"context"
	"fmt"

	"belfry/app/model"
)

// ThreadDetails loads a thread's description, assignees, reviewers and checks, whoever may read them.
func (q *Queries) ThreadDetails(ctx context.Context, thread model.Thread) (d model.ThreadDetails, err error) {
	d.Thread = thread
	if d.Description, err = q.ThreadDescription(ctx, thread.ID); err != nil {
		return d, fmt.Errorf("description: %w", err)
	}
	assignees, err := q.Assignees(ctx, thread.ID)
	if err != nil {
		return d, fmt.Errorf("assignees: %w", err)
	}
	d.Assignees = model.Map(assignees, func(p Person) string { return p.Login })
	reviewers, err := q.ThreadReviewers(ctx, thread.ID)
	if err != nil {
		return d, fmt.Errorf("reviewers: %w", err)
	}
	for _, row := range reviewers {
		if isAsked := row.State == model.RequestOpen; isAsked || row.Verdict != "" {
			d.Reviewers = append(d.Reviewers, model.ReviewerStatus{
				Name: row.Name, IsTeam: row.TeamID != 0, IsAsked: isAsked, HasAccess: row.HasAccess, Verdict: model.Verdict(row.Verdict),
			})
		}
	}
	checks, err := q.ChecksAt(ctx, thread.Repo.ID, thread.HeadSHA)
	d.Checks = model.Map(checks, func(row Check) model.CheckResult {
		return model.CheckResult{Name: row.Name, State: row.State, URL: row.URL}
	})
	return d, model.Wrap(err, "checks")
}
