package hub

import (
	"cmp"
	"context"
	"slices"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// told is an event that a change caused, and how many people heard of it.
type told struct {
	kind   model.EventKind
	people int
}

// applying is one change from a forge on its way through the shared actions.
// Its methods are in the change_ files.
type applying struct {
	act
	meet   meeting
	change forge.Change
	thread model.Thread
	// before is the thread as it was stored, and has no id if it is new.
	before model.Thread
	// isStale is set when a newer description of the thread has been stored.
	isStale bool
}

// applyChange brings Belfry up to a change from a webhook or a catch-up, and
// announces what is news in it, or if quiet nothing. Changes may come twice
// and in any order.
func (h *Hub) applyChange(ctx context.Context, tx *db.Tx, connection model.Connection, change forge.Change, receivedAt model.Time, quiet bool) ([]told, error) {
	meet := meeting{ctx: ctx, tx: tx, connection: connection}
	change, err := meet.correctDates(change, receivedAt)
	if err != nil {
		return nil, err
	}
	var events []told
	a := applying{
		act:    act{ctx: ctx, hub: h, tx: tx, at: cmp.Or(change.When(), tx.Now), isQuiet: quiet},
		meet:   meet,
		change: change,
	}
	a.onEmit = func(kind model.EventKind, people int) { events = append(events, told{kind, people}) }
	err = a.apply()
	return events, err
}

func (a *applying) apply() error {
	if a.change.Action == forge.RepoDeleted {
		return a.deleteRepo()
	}
	if isGone, err := a.isDeleted(); err != nil || isGone {
		return err
	}
	repo, err := a.meet.repo(a.change.Repo, max(a.change.At, a.change.Thread.UpdatedAt))
	if err != nil {
		return err
	}
	if err := a.hushIfPruned(repo); err != nil {
		return err
	}
	switch a.change.Action {
	case forge.RepoSeen:
		return nil
	case forge.Checked:
		return a.checked(repo)
	case forge.ThreadDeleted:
		return a.deleteThread(repo)
	default:
	}
	if a.actor, err = a.meet.person(a.change.Actor); err != nil {
		return err
	}
	if err := a.meetThread(repo); err != nil {
		return err
	}
	if err := a.announce(); err != nil {
		return err
	}
	if err := a.endTeamRequests(); err != nil {
		return err
	}
	if a.thread.HeadSHA == a.before.HeadSHA && a.thread.State == a.before.State {
		return nil
	}
	return a.announceFailures(a.thread)
}

func (a *applying) announce() error {
	switch a.change.Action {
	case forge.Opened:
		thread := a.thread
		thread.IsDraft = a.change.Thread.IsDraft // as it was opened, whatever it has become
		return a.open(thread, a.change.Thread.Mentions)
	case forge.Seen:
		return a.openIfReady()
	case forge.Edited:
		if a.thread.Kind == model.Release {
			return a.publishIfUntold()
		}
		if err := a.openIfReady(); err != nil {
			return err
		}
		return a.editDescription(a.thread, a.added(a.change.Thread.Mentions))
	case forge.Closed:
		return a.closed()
	case forge.Assigned:
		return a.assigned()
	case forge.ReviewRequested:
		return a.asked()
	case forge.ReviewWithdrawn:
		return a.withdrawn()
	case forge.Reviewed:
		return a.reviewed()
	case forge.Commented:
		_, err := a.addNote(a.thread, a.note())
		return err
	case forge.CommentEdited, forge.LineCommented:
		return a.editNote(a.thread, a.note())
	default:
		return nil
	}
}

// added leaves out the names that the text had before an edit, which may have
// been before Belfry knew of it.
func (a *applying) added(mentions model.Mentions) model.Mentions {
	return slices.DeleteFunc(slices.Clone(mentions), func(name string) bool {
		return slices.Contains(a.change.PriorMentions, name)
	})
}

// hushIfPruned keeps a change quiet if Belfry may have announced it and forgotten that since.
func (a *applying) hushIfPruned(repo model.Repo) error {
	isPruned, err := a.tx.IsPrunedPast(a.ctx, repo.ID, a.at)
	a.isQuiet = a.isQuiet || isPruned
	return err
}

// applyChanges announces what is news in changes. Gitea's webhook for a review
// lacks its line comments, so it leaves their repository to be caught up on.
func (h *Hub) applyChanges(ctx context.Context, tx *db.Tx, connection model.Connection, changes []forge.Change, receivedAt model.Time, isWebhook bool) ([]told, error) {
	var events []told
	for _, change := range changes {
		caused, err := h.applyChange(ctx, tx, connection, change, receivedAt, false)
		if err != nil {
			return nil, err
		}
		events = append(events, caused...)
		if !isWebhook || !connection.HasToken || connection.Kind != model.Gitea || change.Action != forge.Reviewed {
			continue
		}
		if err := tx.SetBehind(ctx, true, connection.ID, change.Repo.ID); err != nil {
			return nil, err
		}
		if err := wantNarrowSync(ctx, tx, connection.ID); err != nil {
			return nil, err
		}
	}
	return events, nil
}
