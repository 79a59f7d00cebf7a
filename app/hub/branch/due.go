package branch

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// NextDue is when a failing branch next counts as passing, or its team is to be told. It is zero if neither will happen.
func NextDue(ctx context.Context, q *db.Queries) (next model.Time, err error) {
	timers, err := q.RedBranchTimers(ctx)
	for _, timer := range timers {
		next = next.Earlier(timer.SettlesAt).Earlier(model.Time(timer.Escalation))
	}
	return next, model.Wrap(err, "list the failing branches")
}

// TendBranches does what is due by the clock for one failing branch. The queue calls it until nothing is.
func (b *Branches) TendBranches(ctx context.Context) error {
	return b.db.Write(ctx, func(tx *db.Tx) error {
		timers, err := tx.RedBranchTimers(ctx)
		if err != nil {
			return fmt.Errorf("list the failing branches: %w", err)
		}
		for _, timer := range timers {
			switch isDue := func(at model.Time) bool { return at != 0 && at <= tx.Now }; {
			case isDue(timer.SettlesAt):
				repo, err := tx.RepoByID(ctx, timer.RepoID)
				if err != nil {
					return fmt.Errorf("read repository %d: %w", timer.RepoID, err)
				}
				return b.activity.Begin(ctx, tx, model.Person{}).UpdateBranch(model.Repo(repo))
			case isDue(model.Time(timer.Escalation)):
				return b.escalate(ctx, tx, timer.RepoID)
			}
		}
		return nil
	})
}

func (b *Branches) escalate(ctx context.Context, tx *db.Tx, repo model.RepoID) error {
	escalation, err := escalationOf(ctx, tx.Queries, repo)
	if err != nil {
		return err
	}
	red, err := tx.RedBranchOf(ctx, repo)
	if err != nil {
		return fmt.Errorf("read the failing branch of repository %d: %w", repo, err)
	}
	build, err := tx.Thread(ctx, red.ThreadID)
	if err != nil {
		return fmt.Errorf("read thread %d: %w", red.ThreadID, err)
	}
	a := b.activity.Begin(ctx, tx, model.Person{})
	red.UntakenAt = 0
	if err := a.SaveRedBranch(red); err != nil {
		return err
	}
	return a.Escalate(build, escalation.Team)
}
