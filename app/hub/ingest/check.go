package ingest

import (
	"fmt"

	"belfry/app/hub/activity"
	"belfry/app/model"
	"belfry/db"
)

// applyCheck stores the result of a check and announces a failure. GitHub also reports on the
// suite that a check belongs to. Such a summary can announce a failure, if it arrives before
// the check does, but is not stored as a check of its own.
func (a *changeApplier) applyCheck(repo model.Repo) (err error) {
	described := a.change.Check
	result := activity.Check{Name: CleanText(described.Name), State: described.State, URL: SafeLink(described.URL)}
	if result.SHA, err = a.checkedCommit(repo); err != nil {
		return err
	}
	if described.Suite != 0 && described.State == model.CheckFailure {
		pulls, err := a.tx.OpenPullsAtHead(a.ctx, repo.ID, result.SHA)
		if err != nil {
			return fmt.Errorf("find the open pull requests of %s at %s: %w", repo.FullName, result.SHA, err)
		}
		fail := a.MatchCheckToSuite
		if described.IsSummary {
			fail = a.FailSuite
		}
		for _, pull := range pulls {
			if err := fail(pull.Model(repo), described.Suite, result); err != nil {
				return err
			}
		}
	}
	if described.IsSummary {
		return nil
	}
	return a.SetCheck(repo, result)
}

// checkedCommit is the commit that a check's result is stored under. GitLab may run a merge
// request's pipeline on a trial merge with the target branch. That commit is no pull request's
// head, so the result counts for the current head of the pull request that it ran for. A late
// result for an earlier head keeps its own commit, or it would be blamed on the newer push.
func (a *changeApplier) checkedCommit(repo model.Repo) (string, error) {
	sha := CleanText(a.change.Check.SHA)
	pull, err := a.tx.ThreadByNumber(a.ctx, repo.ID, model.Pull, a.change.Check.Pull)
	if db.Missing(err) {
		return sha, nil
	}
	if err != nil {
		return "", fmt.Errorf("read pull request %d of %s: %w", a.change.Check.Pull, repo.FullName, err)
	}
	if pull.HeadSHA == "" {
		return sha, nil
	}
	isFormerHead, err := a.tx.IsFormerHead(a.ctx, pull.ID, sha)
	if err != nil {
		return "", fmt.Errorf("check whether %s was the head of thread %d: %w", sha, pull.ID, err)
	}
	if isFormerHead {
		return sha, nil
	}
	return pull.HeadSHA, nil
}
