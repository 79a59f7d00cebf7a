package ingest

import (
	"cmp"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// meetThread stores the change's description of its thread, unless a newer one is stored.
func (a *changeApplier) meetThread(repo model.Repo) error {
	described := a.change.Thread
	row, err := db.OrZero(a.tx.ThreadByNumber(a.ctx, repo.ID, described.Kind, described.Number))
	if err != nil {
		return err
	}
	a.before = row.Model(repo)
	a.thread = a.before
	if a.isStale = a.describesThePast(); a.isStale {
		return nil
	}
	author, err := a.resolver.Person(described.Author)
	if err != nil {
		return err
	}
	t := &a.thread
	t.Kind, t.Number, t.Ref, t.Title = described.Kind, described.Number, Text(described.Ref), Text(described.Title)
	t.State, t.IsDraft = described.State, described.IsDraft
	t.IsConfidential = described.IsConfidential || t.IsConfidential && described.UpdatedAt <= t.UpdatedAt // only a later date opens it up
	t.HeadSHA, t.AuthorID = cmp.Or(Text(described.HeadSHA), t.HeadSHA), cmp.Or(author.ID, t.AuthorID)
	t.ForgeURL = cmp.Or(Link(described.URL), t.ForgeURL)
	t.CreatedAt = cmp.Or(t.CreatedAt, described.CreatedAt, a.At)
	t.UpdatedAt = cmp.Or(described.UpdatedAt, t.UpdatedAt, a.At)
	if t.ID == 0 {
		err = a.addThread()
	} else if *t != a.before {
		err = a.updateThread()
	}
	if err == nil && t.IsDraft && !a.before.IsDraft {
		err = a.tx.AddFormerDraft(a.ctx, t.ID)
	}
	if err != nil {
		return err
	}
	return a.meetAssignees()
}

// describesThePast tells whether the stored thread is newer than the change's.
// Forges date to the second, and within one only a reopening reopens and an
// opening makes no draft.
func (a *changeApplier) describesThePast() bool {
	stored, described := a.before, a.change.Thread
	switch {
	case stored.ID == 0:
		return false
	case (stored.State == model.Merged) != (described.State == model.Merged): // a merge is final, whatever the dates say
		return stored.State == model.Merged
	case described.UpdatedAt != 0 && described.UpdatedAt != stored.UpdatedAt:
		return described.UpdatedAt < stored.UpdatedAt
	case stored.State != model.Open && described.State == model.Open:
		return a.change.Action != forge.Reopened
	default:
		return a.change.Action == forge.Opened && described.IsDraft && !stored.IsDraft
	}
}

// addThread subscribes a new thread's people, which announces nothing and silences nothing.
func (a *changeApplier) addThread() (err error) {
	if a.thread, err = a.tx.AddThread(a.ctx, a.thread); err != nil || a.thread.Kind == model.Release {
		return err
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

func (a *changeApplier) updateThread() error {
	if a.before.State == model.Closed && a.thread.State == model.Open {
		if err := a.Reopened(a.thread); err != nil {
			return err
		}
	}
	if a.before.HeadSHA != a.thread.HeadSHA {
		if err := a.tx.AddFormerHead(a.ctx, a.thread.ID, a.before.HeadSHA); err != nil {
			return err
		}
	}
	return a.Save(a.thread)
}

// openIfReady announces a draft that became ready without the forge saying so:
// on a Gitea with prefixes of its own, or while Belfry was down.
func (a *changeApplier) openIfReady() error {
	if a.isStale || a.thread.Kind != model.Pull || a.thread.IsDraft || a.thread.State != model.Open {
		return nil
	}
	wasDraft, err := a.tx.IsFormerDraft(a.ctx, a.thread.ID)
	if err != nil || !wasDraft {
		return err
	}
	author := a.Action
	if author.Actor, err = a.tx.Person(a.ctx, a.thread.AuthorID); err != nil {
		return err
	}
	return author.Open(a.thread, nil)
}

// publishIfUntold follows the edit of a release, which is all that Gitea sends
// when a draft is published on a tag that exists. A release from before the
// connection was made may have been published at any time, and is no news.
func (a *changeApplier) publishIfUntold() error {
	connection, err := a.tx.ConnectionByID(a.ctx, a.resolver.connection.ID)
	if err != nil || a.thread.CreatedAt < connection.CreatedAt {
		return err
	}
	return a.Open(a.thread, nil)
}

// closed announces each closing once, even one that the thread has moved on from.
func (a *changeApplier) closed() error {
	end := model.Closed
	if a.change.Thread.State == model.Merged {
		end = model.Merged
	}
	added, err := a.tx.AddForgeClosing(a.ctx, a.thread.ID, end, wholeSecond(a.At))
	closesNow := a.before.State == model.Open && !a.isStale
	if err != nil || added == 0 && !closesNow {
		return err
	}
	if err := a.AnnounceEnd(a.thread, end); err != nil || a.thread.State != model.Open {
		return err
	}
	return a.Reopened(a.thread)
}
