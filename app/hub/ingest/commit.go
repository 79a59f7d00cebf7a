package ingest

import (
	"fmt"
	"time"

	"belfry/app/forge"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// CheckResultOf is the result that a forge.Checked describes.
func CheckResultOf(change forge.Change) model.CheckResult {
	described := change.Check
	return model.CheckResult{
		Name: CleanText(described.Name), Suite: described.Suite, Workflow: CleanText(described.Workflow), IsSuite: described.IsSummary,
		Branch: CleanText(described.Branch), State: described.State, URL: input.SafeLink(described.URL), At: change.At, Sequence: described.Sequence,
	}
}

func (a *changeApplier) applyCheck(repo model.Repo) error {
	sha, err := a.checkedCommit(repo)
	if err != nil {
		return err
	}
	result := CheckResultOf(a.change)
	if result.State.Ended() {
		result.At = a.At
	}
	// What looks like a trial merge may be a head whose push has not arrived yet.
	if own := CleanText(a.change.Check.SHA); own != sha {
		if err := a.SetCheck(repo, own, result); err != nil {
			return err
		}
	}
	return a.SetCheck(repo, sha, result)
}

func (a *changeApplier) applyPush(repo model.Repo) (err error) {
	described := a.change.Push
	if described.Branch != repo.DefaultBranch {
		return nil
	}
	if a.Actor, err = a.resolver.Person(a.change.Actor); err != nil {
		return err
	}
	return a.PushBranch(repo, model.BranchPush{
		Branch: described.Branch, SHA: CleanText(described.SHA), Before: CleanText(described.Before),
		Title: CleanText(described.Title), URL: input.SafeLink(described.URL),
	})
}

// applyHeadMove records who pushed a pull request's head, and which head that replaced.
func (a *changeApplier) applyHeadMove() error {
	if err := a.tx.AddFormerHead(a.ctx, a.thread.ID, CleanText(a.change.Push.Before)); err != nil {
		return fmt.Errorf("record the former head of thread %d: %w", a.thread.ID, err)
	}
	return a.PushHead(a.thread.Repo, CleanText(a.change.Thread.HeadSHA))
}

// GitLab creates a head's pipeline before it reports the push, so the push's date may be this much later.
const pushReportedWithin = 30 * time.Second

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
	push, err := a.tx.PushOf(a.ctx, repo.ID, "", pull.HeadSHA)
	if err != nil {
		return "", fmt.Errorf("read the push of %s: %w", pull.HeadSHA, err)
	}
	createdAt := a.change.Check.CreatedAt
	if isFormerHead || createdAt != 0 && createdAt.Add(pushReportedWithin) < push.PushedAt {
		return sha, nil
	}
	return pull.HeadSHA, nil
}
