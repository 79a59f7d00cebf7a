package activity

import (
	"cmp"
	"fmt"
	"slices"

	"belfry/app/model"
	"belfry/db"
)

// SetCheck records a result on a commit, unless a newer one is stored, and announces what follows
// for the pull requests at that head and for the default branch. A result without a date is one
// that has not ended, and whose forge did not say when it began.
func (a Action) SetCheck(repo model.Repo, sha string, result model.CheckResult) error {
	isNew, err := a.storeCheck(repo, sha, result)
	if err != nil || !isNew {
		return err
	}
	pulls, err := a.tx.PullsAtHead(a.ctx, repo.ID, sha)
	if err != nil {
		return fmt.Errorf("find the pull requests of %s at %s: %w", repo.FullName, sha, err)
	}
	for _, row := range pulls {
		pull := row.Model(repo)
		a.nudge(pull)
		if err := a.announceFailures(pull); err != nil {
			return err
		}
	}
	head, err := a.tx.DefaultHead(a.ctx, repo)
	if err != nil || head.SHA != sha {
		return model.Wrap(err, "read the head of %s", repo.FullName)
	}
	return a.UpdateBranch(repo)
}

func (a Action) storeCheck(repo model.Repo, sha string, result model.CheckResult) (isNew bool, err error) {
	stored, err := a.tx.ChecksAt(a.ctx, repo.ID, sha)
	if err != nil {
		return false, fmt.Errorf("read the checks on %s: %w", sha, err)
	}
	row := db.Check{
		RepoID: repo.ID, SHA: sha, Suite: result.Suite, IsSuite: result.IsSuite, Name: result.Name, Workflow: result.Workflow,
		Branch: result.Branch, State: result.State, URL: result.URL, Sequence: result.Sequence, IsDated: result.At != 0, UpdatedAt: cmp.Or(result.At, a.tx.Now),
	}
	var old db.Check
	for _, other := range stored {
		if repo.Local() { // Local results are never late, even within the same millisecond.
			row.Sequence = max(row.Sequence, other.Sequence+1)
		}
		if other.IsSuite == row.IsSuite && (other.Suite == row.Suite || other.Suite == model.SuiteNotKept) && (row.IsSuite || other.Name == row.Name) {
			old = other
		}
	}
	replaced := db.DeleteCheckParams{RepoID: repo.ID, SHA: old.SHA, Suite: old.Suite, IsSuite: old.IsSuite, Name: old.Name}
	if old.SHA != "" && !repo.Local() && compareResults(row, old) < 0 {
		row, old = old, row
	}
	// GitHub tells of a suite in two payloads, of which only one has the workflow's name and address.
	if row.IsSuite && row.Workflow == "" && old.Workflow != "" {
		row.Name, row.Workflow, row.URL = old.Name, old.Workflow, old.URL
		row.Branch = cmp.Or(old.Branch, row.Branch)
	}
	row.Branch = cmp.Or(row.Branch, old.Branch)
	if slices.Contains(stored, row) {
		return false, nil
	}
	if err := a.tx.DeleteCheck(a.ctx, replaced); err != nil {
		return false, fmt.Errorf("remove the earlier result of %q on %s: %w", row.Name, sha, err)
	}
	return true, model.Wrap(a.tx.InsertCheck(a.ctx, db.InsertCheckParams(row)), "store the check %q on %s", row.Name, sha)
}

// compareResults orders two results of one check. One with a date is newer than one without,
// and within one second a check's end comes after its start.
func compareResults(a, b db.Check) int {
	rank := func(is bool) int {
		if is {
			return 1
		}
		return 0
	}
	return cmp.Or(
		cmp.Compare(rank(a.IsDated), rank(b.IsDated)),
		cmp.Compare(a.UpdatedAt, b.UpdatedAt),
		cmp.Compare(a.Sequence, b.Sequence),
		cmp.Compare(rank(a.State.Ended()), rank(b.State.Ended())),
	)
}
