package ingest

import (
	"fmt"

	"belfry/app/forge"
	"belfry/app/model"
)

// storeThread creates or updates the change's thread from its description, unless the stored
// thread is newer. It sets a.before, a.thread and a.isStale, and announces nothing. Of the changes
// to a place from which the issue has moved, only those to its comments are still wanted.
func (a *changeApplier) storeThread(repo model.Repo) (isWanted bool, err error) {
	if a.before, err = a.findThread(repo, a.change.Thread.Kind, a.change.Thread.Number); err != nil {
		return false, err
	}
	a.wasPersonal = a.before.IsPersonal
	if err := a.resolver.shareThread(&a.before); err != nil {
		return false, err
	}
	a.thread = a.before
	if a.before.ID != 0 && (a.before.Repo.ID != repo.ID || a.before.Number != a.change.Thread.Number) {
		a.isStale = true
		return a.change.Note.ID != 0, nil
	}
	if a.isStale = a.isStoredThreadNewer(); a.isStale {
		return true, a.completeMerge()
	}
	if a.thread, err = a.updatedThread(); err != nil {
		return false, err
	}
	if a.thread.ID == 0 {
		err = a.addThread()
	} else if a.thread != a.before {
		err = a.saveThread()
	}
	if err != nil {
		return false, err
	}
	if a.thread.Kind == model.Pull && a.thread.IsDraft && !a.before.IsDraft {
		if err := a.AwaitReady(a.thread); err != nil {
			return false, err
		}
	}
	return true, a.storeAssignees()
}

// isStoredThreadNewer tells whether the change describes the thread as it was before the
// stored state. The dates usually decide. Forges date to the second, though, so the last two
// cases decide by content when the dates are equal or the change has none.
func (a *changeApplier) isStoredThreadNewer() bool {
	stored, described := a.before, a.change.Thread
	switch {
	case stored.ID == 0:
		return false
	case (stored.State == model.Merged) != (described.State == model.Merged):
		// A merge cannot be undone, so the merged one is the newer, whatever the dates say.
		return stored.State == model.Merged
	case described.UpdatedAt != 0 && described.UpdatedAt != stored.UpdatedAt:
		return described.UpdatedAt < stored.UpdatedAt
	case stored.State != model.Open && described.State == model.Open:
		// A comment from just before the closing still describes the thread as open. Only a
		// change that says "reopened" may open it again.
		return a.change.Action != forge.Reopened
	default:
		// A draft was marked ready within a second of being opened, and "opened" arrives last.
		// It must not turn the pull request back into a draft.
		return a.change.Action == forge.Opened && described.IsDraft && !stored.IsDraft
	}
}

// addThread stores a thread that Belfry has not seen before, which may be an old one, and
// subscribes its author and reviewers so that they hear of what follows. Nothing is announced
// or marked as announced, so an opening or a request that arrives later still notifies.
func (a *changeApplier) addThread() (err error) {
	a.thread.IsPersonal = a.resolver.isPersonal
	if a.thread, err = a.tx.AddThread(a.ctx, a.thread); err != nil {
		return fmt.Errorf("create %s %s: %w", a.thread.Repo.FullName, a.thread.Ref, err)
	}
	if a.thread.Kind == model.Release {
		return nil
	}
	reviewers, err := a.resolver.people(a.change.Thread.Reviewers)
	if err != nil {
		return err
	}
	for _, reviewer := range reviewers {
		if err := a.Subscribe(a.thread, reviewer.ID, model.ReasonReviewRequested); err != nil {
			return err
		}
	}
	return a.Subscribe(a.thread, a.thread.AuthorID, model.ReasonAuthor)
}

func (a *changeApplier) saveThread() error {
	if a.before.State == model.Closed && a.thread.State == model.Open {
		forget := a.ForgetClosing
		if a.thread.Kind == model.Alert || a.thread.Kind == model.Deployment {
			forget = a.ForgetOpening
		}
		if err := forget(a.thread); err != nil {
			return err
		}
	}
	if a.before.HeadSHA != a.thread.HeadSHA { // for checkedCommit and describedHead
		if err := a.tx.AddFormerHead(a.ctx, a.thread.ID, a.before.HeadSHA); err != nil {
			return fmt.Errorf("record the former head of thread %d: %w", a.thread.ID, err)
		}
	}
	return a.Save(a.thread)
}
