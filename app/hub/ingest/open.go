package ingest

import (
	"fmt"

	"belfry/app/model"
)

// openIfReady announces a pull request that Belfry knew as a draft and that is now ready,
// although no change said so. That happens when it was marked ready while Belfry was down, and
// on a Gitea that marks drafts with title prefixes other than the default ones. The event is
// credited to the author, because whoever marked it ready is not known.
func (a *changeApplier) openIfReady() error {
	if a.isStale || a.thread.Kind != model.Pull || a.thread.IsDraft || a.thread.State != model.Open {
		return nil
	}
	wasDraft, err := a.tx.IsFormerDraft(a.ctx, a.thread.ID)
	if err != nil {
		return fmt.Errorf("check whether thread %d was a draft: %w", a.thread.ID, err)
	}
	if !wasDraft {
		return nil
	}
	asAuthor := a.Action
	if asAuthor.Actor, err = a.tx.Person(a.ctx, a.thread.AuthorID); err != nil {
		return fmt.Errorf("read the author of thread %d: %w", a.thread.ID, err)
	}
	return asAuthor.Open(a.thread, nil)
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
