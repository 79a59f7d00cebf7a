package connection

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// No list says which commits have new results, and each commit costs a request or two. So a catch-up
// reads the checks on a head for an hour after it last changed, and for a day until they have passed.
// A deep one reads those of a month, and always those of the default branch.
const (
	checksAlwaysRead     = time.Hour
	checksReadUntilGreen = 24 * time.Hour
	checksReadWhenDeep   = 30 * 24 * time.Hour
	// A result that is this old when a catch-up first finds it, and that an earlier one could have found, is not news.
	checksAreNews = 7 * 24 * time.Hour
)

// readBuilds brings the default branch's head, and the checks on it and on the open pull requests.
func (c repoCatchUp) readBuilds() error {
	if err := c.readDefaultBranch(); err != nil {
		return err
	}
	pulls, err := c.openThreads(model.Pull)
	if err != nil {
		return err
	}
	for _, pull := range pulls {
		age, read := c.beganAt.Sub(pull.UpdatedAt), threadRead{Kind: model.Pull, Number: pull.Number, UpdatedAt: pull.UpdatedAt, IsChecks: true}
		if c.progress.isRead[read] {
			continue
		}
		if err := c.readChecks(pull.HeadSHA, pull.Number, age, c.isDeep && age < checksReadWhenDeep); err != nil {
			return err
		}
		c.progress.isRead[read] = true
	}
	return nil
}

func (c repoCatchUp) readDefaultBranch() error {
	known, err := c.storedHead()
	if err != nil {
		return err
	}
	if isUnchanged := known.SHA != "" && c.repo.PushedAt != 0 && c.repo.PushedAt < c.since(c.cursor.CaughtUpAt); c.isDeep || !isUnchanged {
		push, err := c.api.Head(c.ctx, c.repo, known.SHA)
		if rest.UnlessUnavailable(err) != nil {
			return err
		}
		// However many pushes it took, the branch has moved on from the head that Belfry knew.
		push.Push.Before = cmp.Or(known.SHA, push.Push.Before)
		if push.Action == forge.Pushed {
			if err := c.applyHead(push, known); err != nil {
				return err
			}
		}
	}
	head, err := c.storedHead()
	if err != nil {
		return err
	}
	red, err := db.OrZero(c.forges.db.RedBranchOf(c.ctx, c.cursor.RepoID))
	if err != nil {
		return fmt.Errorf("check whether the default branch of %s is failing: %w", c.repo.FullName, err)
	}
	return c.readChecks(head.SHA, 0, c.beganAt.Sub(head.SeenAt), c.isDeep || red.ThreadID != 0)
}

// applyHead stores the push that a catch-up has found. The first head that Belfry learns of
// may have failures stored already, and is news only if one of them is.
func (c repoCatchUp) applyHead(push forge.Change, known model.BranchPush) error {
	if known.SHA != "" {
		return c.applyHistoryAndNews([]forge.Change{push})
	}
	stored, err := c.forges.db.CurrentChecks(c.ctx, c.cursor.RepoID, push.Push.SHA)
	if err != nil {
		return fmt.Errorf("read the checks on %s: %w", push.Push.SHA, err)
	}
	isNews := slices.ContainsFunc(rules.SumChecks(stored).Failed, func(check model.CheckResult) bool { return !c.isOldResult(check.At) })
	return c.applyFound([]forge.Change{push}, !isNews)
}

// isOldResult tells whether a check's result of this date is stored without telling anyone.
func (c repoCatchUp) isOldResult(at model.Time) bool {
	return at != 0 && (at <= max(c.cursor.NewsAt, c.cursor.ChecksNewsAt) || at < min(c.cursor.CaughtUpAt, c.token.Now.Add(-checksAreNews)))
}

func (c repoCatchUp) storedHead() (model.BranchPush, error) {
	repo, err := db.OrZero(c.forges.db.RepoByID(c.ctx, c.cursor.RepoID))
	if err != nil {
		return model.BranchPush{}, fmt.Errorf("read the repository %s: %w", c.repo.FullName, err)
	}
	head, err := c.forges.db.DefaultHead(c.ctx, model.Repo(repo))
	return head, model.Wrap(err, "read the head of %s", c.repo.FullName)
}

// readChecks reads the checks on a head, if that is wanted or its age says that they may have changed.
func (c repoCatchUp) readChecks(sha string, pull int64, age time.Duration, isWanted bool) error {
	if sha == "" {
		return nil
	}
	if !isWanted && age >= checksAlwaysRead {
		if isAwaited, err := c.awaitsChecks(sha, age); err != nil || !isAwaited {
			return err
		}
	}
	results, err := c.api.Checks(c.ctx, c.repo, sha, pull)
	if err != nil {
		return rest.UnlessUnavailable(err)
	}
	slices.SortStableFunc(results, compareForApplying)
	isOld := func(result forge.Change) bool { return c.isOldResult(result.At) }
	return c.applyOldAndNew(results, resultsPerWrite(len(results)), isOld)
}

// resultsPerWrite is how many of a commit's results one transaction stores. Each result is
// weighed against all the others, so the more there are, the fewer fit in the same time.
func resultsPerWrite(total int) int {
	const comparisonsPerWrite = 1000
	return max(1, comparisonsPerWrite/max(1, total))
}

// awaitsChecks tells whether the checks on a head of this age have yet to pass, and still may. A recent result
// counts as a change: Forgejo's webhook says that an old run has passed at last, and only the API has its jobs.
func (c repoCatchUp) awaitsChecks(sha string, age time.Duration) (bool, error) {
	stored, err := c.forges.db.ChecksAt(c.ctx, c.cursor.RepoID, sha)
	for _, result := range stored {
		age = min(age, c.beganAt.Sub(result.UpdatedAt))
	}
	if err != nil || age >= checksReadUntilGreen {
		return false, model.Wrap(err, "read the results on %s", sha)
	}
	current := rules.CurrentChecks(model.Map(stored, db.Check.Model))
	return rules.SumChecks(current).State() != model.CheckSuccess, nil
}

// compareForApplying puts a commit's passes after its other results, so that
// a branch does not seem to pass while only some of them are stored. It puts a failed
// suite after its failed checks, so that the announcement names the check.
func compareForApplying(a, b forge.Change) int {
	rank := func(check forge.Check) int {
		switch {
		case !check.State.Ended():
			return 0
		case check.State.Failed() && !check.IsSummary:
			return 1
		case check.State.Failed():
			return 2
		default:
			return 3
		}
	}
	return cmp.Or(cmp.Compare(rank(a.Check), rank(b.Check)), cmp.Compare(a.At, b.At))
}
