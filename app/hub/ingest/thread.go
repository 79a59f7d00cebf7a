package ingest

import (
	"cmp"
	"fmt"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// storeThread creates or updates the change's thread from its description, unless the stored
// thread is newer. It sets a.before, a.thread and a.isStale, and announces nothing.
func (a *changeApplier) storeThread(repo model.Repo) error {
	described := a.change.Thread
	row, err := db.OrZero(a.tx.ThreadByNumber(a.ctx, repo.ID, described.Kind, described.Number))
	if err != nil {
		return fmt.Errorf("read %s %d of %s: %w", described.Kind, described.Number, repo.FullName, err)
	}
	a.before = row.Model(repo)
	a.thread = a.before
	a.isStale = a.isStoredThreadNewer()
	if a.isStale {
		return nil
	}
	author, err := a.resolver.Person(described.Author)
	if err != nil {
		return err
	}
	a.thread = a.updatedThread(author)
	if a.thread.ID == 0 {
		err = a.addThread()
	} else if a.thread != a.before {
		err = a.saveThread()
	}
	if err != nil {
		return err
	}
	if a.thread.IsDraft && !a.before.IsDraft { // for openIfReady
		if err := a.tx.AddFormerDraft(a.ctx, a.thread.ID); err != nil {
			return fmt.Errorf("record that thread %d is a draft: %w", a.thread.ID, err)
		}
	}
	return a.storeAssignees()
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

// updatedThread is the stored thread with the change's description applied to it. Where the
// forge left out the head, the author, the link or a date, the stored one stays.
func (a *changeApplier) updatedThread(author model.Person) model.Thread {
	t, described := a.before, a.change.Thread
	t.Kind, t.Number, t.Ref, t.Title = described.Kind, described.Number, CleanText(described.Ref), CleanText(described.Title)
	t.State, t.IsDraft = described.State, described.IsDraft
	// A description from the same second may be from before the thread was made confidential,
	// so only one with a later date can make it visible again.
	staysConfidential := t.IsConfidential && described.UpdatedAt <= t.UpdatedAt
	t.IsConfidential = described.IsConfidential || staysConfidential
	t.HeadSHA, t.AuthorID = cmp.Or(CleanText(described.HeadSHA), t.HeadSHA), cmp.Or(author.ID, t.AuthorID)
	t.ForgeURL = cmp.Or(SafeLink(described.URL), t.ForgeURL)
	t.CreatedAt = cmp.Or(t.CreatedAt, described.CreatedAt, a.At)
	t.UpdatedAt = cmp.Or(described.UpdatedAt, t.UpdatedAt, a.At)
	return t
}

// addThread stores a thread that Belfry has not seen before, which may be an old one, and
// subscribes its author and reviewers so that they hear of what follows. Nothing is announced
// or marked as announced, so an opening or a request that arrives later still notifies.
func (a *changeApplier) addThread() (err error) {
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
		if err := a.ForgetClosing(a.thread); err != nil {
			return err
		}
	}
	if a.before.HeadSHA != a.thread.HeadSHA { // for checkedCommit
		if err := a.tx.AddFormerHead(a.ctx, a.thread.ID, a.before.HeadSHA); err != nil {
			return fmt.Errorf("record the former head of thread %d: %w", a.thread.ID, err)
		}
	}
	return a.Save(a.thread)
}
