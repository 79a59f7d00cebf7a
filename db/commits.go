package db

import (
	"context"
	"fmt"
	"slices"

	"belfry/app/model"
	"belfry/app/rules"
)

// CurrentChecks loads the checks that count on a commit, oldest first.
func (q *Queries) CurrentChecks(ctx context.Context, repo model.RepoID, sha string) ([]model.CheckResult, error) {
	rows, err := q.ChecksAt(ctx, repo, sha)
	return rules.CurrentChecks(model.Map(rows, Check.Model)), err
}

// BranchChecks is CurrentChecks for a commit of the default branch, without what ran for another branch.
func (q *Queries) BranchChecks(ctx context.Context, repo model.Repo, sha string) ([]model.CheckResult, error) {
	rows, err := q.ChecksAt(ctx, repo.ID, sha)
	return rules.CurrentChecks(rules.RanFor(repo.DefaultBranch, model.Map(rows, Check.Model))), err
}

// Model is the result.
func (c Check) Model() model.CheckResult {
	return model.CheckResult{
		Name: c.Name, Suite: c.Suite, Workflow: c.Workflow, Branch: c.Branch, IsSuite: c.IsSuite,
		State: c.State, URL: c.URL, At: c.UpdatedAt, Sequence: c.Sequence,
	}
}

// Model is the push.
func (p Push) Model() model.BranchPush {
	return model.BranchPush{
		Branch: p.Branch, SHA: p.SHA, Before: p.BeforeSHA, PusherID: p.ActorID, Title: p.Title, URL: p.URL, PushedAt: p.PushedAt, SeenAt: p.CreatedAt,
	}
}

// DefaultHead loads the push that left the default branch where it is. It has no SHA if none is known.
func (q *Queries) DefaultHead(ctx context.Context, repo model.Repo) (model.BranchPush, error) {
	if repo.DefaultBranch == "" {
		return model.BranchPush{}, nil
	}
	// Nearly always that is the newest, and the others need not be loaded.
	if newest, err := OrZero(q.NewestPush(ctx, repo.ID, repo.DefaultBranch)); err != nil || !newest.IsLeft {
		return newest.Push.Model(), err
	}
	rows, err := q.LatestPushes(ctx, repo.ID, repo.DefaultBranch)
	return rules.HeadOf(model.Map(rows, Push.Model)), err
}

// PushOf loads the latest push of a commit to a branch, or with no branch, to
// a pull request. If there was none, it has only the SHA.
func (q *Queries) PushOf(ctx context.Context, repo model.RepoID, branch, sha string) (model.BranchPush, error) {
	rows, err := q.PushesOfCommit(ctx, repo, sha)
	if rows = slices.DeleteFunc(rows, func(p Push) bool { return p.Branch != branch }); len(rows) > 0 {
		return rows[len(rows)-1].Model(), err
	}
	return model.BranchPush{SHA: sha}, err
}

// BuildDetails loads what there is to know of a build's thread, whoever may read it.
func (q *Queries) BuildDetails(ctx context.Context, thread model.Thread) (d model.BuildDetails, err error) {
	d.Thread = thread
	if d.Failures, err = q.BuildFailures(ctx, thread.ID); err != nil {
		return d, fmt.Errorf("failures: %w", err)
	}
	if d.Commit, err = q.PushOf(ctx, thread.Repo.ID, thread.Ref, thread.HeadSHA); err != nil {
		return d, fmt.Errorf("push: %w", err)
	}
	pusher, err := q.Person(ctx, d.Commit.PusherID)
	if err != nil {
		return d, fmt.Errorf("pusher: %w", err)
	}
	d.Pusher = pusher.Login
	if pull, err := q.PullMergedAs(ctx, thread.Repo.ID, thread.HeadSHA); err == nil {
		d.Pull = pull.Model(thread.Repo)
	} else if !Missing(err) {
		return d, fmt.Errorf("pull request: %w", err)
	}
	d.Taker, err = q.Taker(ctx, thread)
	return d, model.Wrap(err, "taker")
}

// Taker loads who is on a build's thread.
func (q *Queries) Taker(ctx context.Context, thread model.Thread) (model.Taker, error) {
	red, err := OrZero(q.RedBranchOf(ctx, thread.Repo.ID))
	if err != nil || red.ThreadID != thread.ID || red.TakerID == 0 {
		return model.Taker{}, err
	}
	user, err := q.UserByID(ctx, red.TakerID)
	return model.Taker{ID: user.ID, Login: user.Login, Since: red.TakenAt}, err
}
