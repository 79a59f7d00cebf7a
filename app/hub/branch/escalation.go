package branch

import (
	"context"
	"fmt"
	"strings"
	"time"

	"belfry/app/hub/access"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// The bounds of the time after which a team is told.
const (
	MinEscalationWait = time.Minute
	MaxEscalationWait = 7 * 24 * time.Hour
)

// Escalation is a repository's choice of whom to tell of a failing branch that nobody has taken,
// with the teams that could be chosen. It is for the repository's administrators.
func (b *Branches) Escalation(ctx context.Context, user model.User, slug string) (chosen model.Escalation, teams []model.Team, err error) {
	repo, err := access.RepoFor(ctx, b.db.Queries, user, slug, model.Admin)
	if err != nil {
		return chosen, nil, err
	}
	if chosen, err = escalationOf(ctx, b.db.Queries, repo.ID); err != nil {
		return chosen, nil, err
	}
	rows, err := b.db.TeamsInOrg(ctx, repo.OrgID)
	return chosen, model.Map(rows, func(t db.Team) model.Team { return model.Team(t) }), model.Wrap(err, "list the teams of %s", repo.OrgSlug())
}

func escalationOf(ctx context.Context, q *db.Queries, repo model.RepoID) (model.Escalation, error) {
	row, err := db.OrZero(q.EscalationOf(ctx, repo))
	return model.Escalation{Team: model.Team(row.Team), After: time.Duration(row.AfterMs) * time.Millisecond}, model.Wrap(err, "read the escalation of repository %d", repo)
}

// SetEscalation names the team that is told once nobody has been on a failing default branch for a
// time, such as 30m. It holds for a branch that is failing already.
func (b *Branches) SetEscalation(ctx context.Context, user model.User, slug, team, after string) (model.Escalation, error) {
	return db.Writing(ctx, b.db, func(tx *db.Tx) (none model.Escalation, err error) {
		repo, err := access.RepoFor(ctx, tx.Queries, user, slug, model.Admin)
		if err != nil {
			return none, err
		}
		row, err := tx.TeamByName(ctx, repo.OrgID, strings.TrimSpace(team))
		if db.Missing(err) {
			return none, model.Invalid("team", "%s has no team called %.100q", repo.OrgSlug(), team)
		}
		if err != nil {
			return none, fmt.Errorf("find the team %q: %w", team, err)
		}
		wait, isSpan := input.ReadSpan(after)
		if !isSpan || wait < MinEscalationWait || wait > MaxEscalationWait {
			return none, model.Invalid("after", "must be a length of time from 1m to 7d, such as 30m or 2h")
		}
		if err := tx.SaveEscalation(ctx, repo.ID, row.ID, wait.Milliseconds()); err != nil {
			return none, fmt.Errorf("store the escalation of %s: %w", repo.FullName, err)
		}
		return model.Escalation{Team: model.Team(row), After: wait}, b.activity.Begin(ctx, tx, user.Person()).WakeBranches()
	})
}

// RemoveEscalation has no team told of a repository's failing branch.
func (b *Branches) RemoveEscalation(ctx context.Context, user model.User, slug string) error {
	return b.db.Write(ctx, func(tx *db.Tx) error {
		repo, err := access.RepoFor(ctx, tx.Queries, user, slug, model.Admin)
		if err != nil {
			return err
		}
		return model.Wrap(tx.DeleteEscalation(ctx, repo.ID), "remove the escalation of %s", repo.FullName)
	})
}
