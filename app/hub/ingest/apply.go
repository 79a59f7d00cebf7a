package ingest

import (
	"cmp"
	"context"
	"slices"

	"belfry/app/forge"
	"belfry/app/hub/activity"
	"belfry/app/model"
	"belfry/db"
)

// Announced is an event that a change caused, and how many people heard of it.
type Announced struct {
	Kind   model.EventKind
	People int
}

// changeApplier takes one change from a forge through the shared actions.
type changeApplier struct {
	activity.Action
	ctx      context.Context
	tx       *db.Tx
	resolver Resolver
	change   forge.Change
	thread   model.Thread
	// before is the thread as it was stored, and has no id if it is new.
	before model.Thread
	// isStale is set when a newer description of the thread has been stored.
	isStale bool
}

// Apply brings Belfry up to a change that it received at the given time, and
// announces what is news in it. With isQuiet it announces nothing.
func (s *Ingester) Apply(ctx context.Context, tx *db.Tx, connection model.Connection, change forge.Change, receivedAt model.Time, isQuiet bool) ([]Announced, error) {
	resolver := NewResolver(ctx, tx, connection)
	change, err := resolver.correctDates(change, receivedAt)
	if err != nil {
		return nil, err
	}
	var events []Announced
	a := changeApplier{Action: s.activity.Begin(ctx, tx, model.Person{}), ctx: ctx, tx: tx, resolver: resolver, change: change}
	a.At, a.IsQuiet = cmp.Or(change.When(), tx.Now), isQuiet
	a.OnEmit = func(kind model.EventKind, people int) { events = append(events, Announced{kind, people}) }
	err = a.apply()
	return events, err
}

func (a *changeApplier) apply() error {
	if a.change.Action == forge.RepoDeleted {
		return a.deleteRepo()
	}
	if isGone, err := a.isDeleted(); err != nil || isGone {
		return err
	}
	repo, err := a.resolver.Repo(a.change.Repo, max(a.change.At, a.change.Thread.UpdatedAt))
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
	if a.Actor, err = a.resolver.Person(a.change.Actor); err != nil {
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
	return a.AnnounceFailures(a.thread)
}

func (a *changeApplier) announce() error {
	switch a.change.Action {
	case forge.Opened:
		thread := a.thread
		thread.IsDraft = a.change.Thread.IsDraft // as it was opened, whatever it has become
		return a.Open(thread, a.change.Thread.Mentions)
	case forge.Seen:
		return a.openIfReady()
	case forge.Edited:
		if a.thread.Kind == model.Release {
			return a.publishIfUntold()
		}
		if err := a.openIfReady(); err != nil {
			return err
		}
		return a.EditDescription(a.thread, a.added(a.change.Thread.Mentions))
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
		_, err := a.AddNote(a.thread, a.note())
		return err
	case forge.CommentEdited, forge.LineCommented:
		return a.EditNote(a.thread, a.note())
	default:
		return nil
	}
}

// added leaves out the names that the text had before an edit, which may have
// been before Belfry knew of it.
func (a *changeApplier) added(mentions model.Mentions) model.Mentions {
	return slices.DeleteFunc(slices.Clone(mentions), func(name string) bool {
		return slices.Contains(a.change.PriorMentions, name)
	})
}

// hushIfPruned keeps a change quiet if Belfry may have announced it and forgotten that since.
func (a *changeApplier) hushIfPruned(repo model.Repo) error {
	isPruned, err := a.tx.IsPrunedPast(a.ctx, repo.ID, a.At)
	a.IsQuiet = a.IsQuiet || isPruned
	return err
}
