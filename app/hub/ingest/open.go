package ingest

import (
	"fmt"

	"belfry/app/forge"
	"belfry/app/hub/activity"
	"belfry/app/model"
	"belfry/db"
)

func (a *changeApplier) applyOpening() error {
	switch {
	case a.thread.Kind == model.Alert:
		return a.RaiseAlert(a.thread)
	case a.change.Action == forge.Reopened:
		return nil
	}
	// A late "opened" must count as a draft only if it was opened as one, whatever the
	// pull request has become since.
	thread := a.thread
	thread.IsDraft = a.change.Thread.IsDraft
	return a.Open(thread, a.change.Thread.Mentions)
}

func (a *changeApplier) applyEdit() error {
	if a.thread.Kind == model.Release {
		return a.publishEditedRelease()
	}
	if err := a.keepDescribedMentions(); err != nil {
		return err
	}
	return a.EditDescription(a.thread, a.addedMentions(a.change.Thread.Mentions))
}

func (a *changeApplier) keepDescribedMentions() error {
	if a.isStale {
		return nil
	}
	return a.KeepMentions(a.thread, activity.Description, a.change.Thread.Mentions)
}

// announceIfReady announces that a draft has become ready, and its opening if that is news. It does
// so too if no change says that: the one that does may be late or lost, and a Gitea may mark drafts
// with title prefixes other than the default ones. The opening is then credited to the author.
func (a *changeApplier) announceIfReady() error {
	isSaid := a.change.Action == forge.Readied
	if a.thread.Kind != model.Pull || a.thread.IsDraft || a.thread.State != model.Open || !isSaid && (a.isStale || a.change.HasSequel) {
		return nil
	}
	readyAt, err := a.tx.ReadyAt(a.ctx, a.thread.ID)
	wasDraft := err == nil
	if !wasDraft && !db.Missing(err) {
		return fmt.Errorf("check whether thread %d was a draft: %w", a.thread.ID, err)
	}
	if isNews := wasDraft && readyAt == 0 || isSaid && a.At > readyAt.Add(activity.SameEventSlack); !isNews && isSaid {
		return a.RepeatReady(a.thread)
	} else if !isNews {
		return nil
	}
	opener, readier, mentions := a.Action, a.Action, a.change.Thread.Mentions
	if !isSaid {
		readier.Actor, mentions = model.Person{}, nil
		if opener.Actor, err = a.tx.Person(a.ctx, a.thread.AuthorID); err != nil {
			return fmt.Errorf("read the author of thread %d: %w", a.thread.ID, err)
		}
	}
	if err := opener.Open(a.thread, mentions); err != nil {
		return err
	}
	return readier.Ready(a.thread)
}

// publishEditedRelease announces an edited release, if it has not been announced yet. When a
// draft is published on a tag that already exists, Gitea sends only an edit. A release that was
// created before the forge was connected is left out: it may have been published long ago.
func (a *changeApplier) publishEditedRelease() error {
	connection, err := a.tx.ConnectionByID(a.ctx, a.resolver.connection.ID)
	if err != nil {
		return fmt.Errorf("read the connection %s: %w", a.resolver.connection.Name, err)
	}
	if a.thread.CreatedAt < connection.CreatedAt {
		return nil
	}
	return a.Open(a.thread, nil)
}
