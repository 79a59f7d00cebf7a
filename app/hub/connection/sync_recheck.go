package connection

import (
	"fmt"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/db"
)

// recheckThreads asks about the threads that may have changed in a way that no list of changes
// shows: they are deleted, have moved, or have lost a comment. Found is what has been read already.
func (c repoCatchUp) recheckThreads(found []forge.Change) error {
	kinds := []model.ThreadKind{model.Pull, model.Deployment}
	if c.isDeep {
		kinds = append(kinds, model.Issue)
	}
	for _, kind := range kinds {
		if err := c.recheckOpen(kind); err != nil {
			return err
		}
	}
	if !c.isDeep {
		return nil
	}
	waiting, err := c.forges.db.ThreadsWithWaitingComments(c.ctx, c.cursor.RepoID)
	if err != nil {
		return fmt.Errorf("list the threads of %s whose comments wait to be sent: %w", c.repo.FullName, err)
	}
	for _, thread := range waiting {
		if slices.ContainsFunc(found, func(f forge.Change) bool { return f.Thread.Kind == thread.Kind && f.Thread.Number == thread.Number }) {
			continue
		}
		if err := rest.UnlessUnavailable(c.reread(thread.Kind, thread.Number)); err != nil {
			return err
		}
	}
	return nil
}

// recheckOpen rereads the threads that are open in Belfry and that the forge does not list as open.
// It deletes one only if the forge has given that list, and does not find the thread itself either.
// A confidential issue stays, since the forge gives the same answers to a token that may not see it.
func (c repoCatchUp) recheckOpen(kind model.ThreadKind) error {
	stored, err := c.openThreads(kind)
	if err != nil || len(stored) == 0 {
		return err
	}
	open, err := c.api.OpenNumbers(c.ctx, c.repo, kind)
	if err != nil {
		return rest.UnlessUnavailable(err)
	}
	slices.Sort(open)
	for _, thread := range stored {
		if _, isOpen := slices.BinarySearch(open, thread.Number); isOpen {
			continue
		}
		err := c.reread(kind, thread.Number)
		if rest.Is(err, rest.Missing) && !thread.IsConfidential {
			deletion := forge.Change{Action: forge.ThreadDeleted, Repo: c.repo, Thread: forge.Thread{Kind: kind, Number: thread.Number}, At: c.token.Now}
			err = c.applyFound([]forge.Change{deletion}, false)
		}
		if rest.UnlessUnavailable(err) != nil {
			return err
		}
	}
	return nil
}

func (c repoCatchUp) openThreads(kind model.ThreadKind) ([]db.OpenThreadsOfRow, error) {
	threads, err := c.forges.db.OpenThreadsOf(c.ctx, c.cursor.RepoID, kind)
	return threads, model.Wrap(err, "list the open threads of %s", c.repo.FullName)
}

func (c repoCatchUp) reread(kind model.ThreadKind, number int64) error {
	changes, err := c.api.ThreadChanges(c.ctx, c.repo, kind, number, c.since(c.cursor.CaughtUpAt))
	if err != nil {
		return err
	}
	return c.applyHistoryAndNews(c.withoutOldTexts(changes))
}
