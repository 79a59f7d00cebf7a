package db

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"belfry/app/model"
)

// ThreadDetails loads a thread's description, assignees, reviewers and checks, or a build's details, whoever may read them.
func (q *Queries) ThreadDetails(ctx context.Context, thread model.Thread) (d model.ThreadDetails, err error) {
	d.Thread = thread
	if thread.Kind == model.Build {
		d.Build, err = q.BuildDetails(ctx, thread)
		return d, err
	}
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
	if thread.Kind != model.Pull {
		return d, nil
	}
	d.Checks, err = q.CurrentChecks(ctx, thread.Repo.ID, thread.HeadSHA)
	slices.SortStableFunc(d.Checks, func(a, b model.CheckResult) int { return strings.Compare(a.Name, b.Name) })
	return d, model.Wrap(err, "checks")
}
