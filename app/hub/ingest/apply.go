package ingest

import (
	"cmp"
	"context"
	"fmt"

	"belfry/app/forge"
	"belfry/app/hub/activity"
	"belfry/app/model"
	"belfry/db"
)

// Announced is an event that a change caused, and how many people were notified of it.
type Announced struct {
	Kind   model.EventKind
	People int
}

// changeApplier holds what is known while one change is being applied. Its Action has the
// change's actor and date, and the methods that announce events.
type changeApplier struct {
	activity.Action
	ctx      context.Context
	tx       *db.Tx
	resolver Resolver
	change   forge.Change
	// thread is the stored thread, once storeThread has brought it up to date.
	thread model.Thread
	// before is the stored thread as it was before this change. It has no id if the thread is new.
	before model.Thread
	// wasPersonal is set if, until this change, only own tokens had brought the thread.
	wasPersonal bool
	// isStale is set when the stored thread is newer than the change's description of it.
	isStale bool
	// noteText identifies the change's note among the texts that have excerpts, once the note has been applied.
	noteText model.TextID
}

// Apply stores what a change describes, and announces whatever in it has not been announced
// yet. receivedAt is when the change reached Belfry, which is earlier than now if it had to
// wait for a sync. With isQuiet the state is stored and nothing is announced.
func (in *Ingester) Apply(ctx context.Context, tx *db.Tx, connection model.Connection, change forge.Change, receivedAt model.Time, isQuiet bool) ([]Announced, error) {
	return in.apply(NewResolver(ctx, tx, connection), change, receivedAt, func(a *activity.Action) { a.IsQuiet = isQuiet })
}

func (in *Ingester) apply(resolver Resolver, change forge.Change, receivedAt model.Time, setUp func(*activity.Action)) ([]Announced, error) {
	ctx, tx := resolver.ctx, resolver.tx
	change, err := resolver.correctDates(change, receivedAt)
	if err != nil {
		return nil, err
	}
	var events []Announced
	a := changeApplier{Action: in.activity.Begin(ctx, tx, model.Person{}), ctx: ctx, tx: tx, resolver: resolver, change: change}
	a.At = cmp.Or(change.When(), tx.Now)
	setUp(&a.Action)
	a.OnEmit = func(kind model.EventKind, people int) { events = append(events, Announced{kind, people}) }
	err = a.apply()
	return events, err
}

func (a *changeApplier) apply() error {
	if a.change.Action == forge.RepoDeleted {
		return a.deleteRepo()
	}
	isDeleted, err := a.wasDeletedSince()
	if err != nil {
		return err
	}
	if isDeleted {
		return nil
	}
	repo, err := a.resolveRepo()
	if err != nil || repo.ID == 0 {
		return err
	}
	if err := a.quietIfPruned(repo); err != nil {
		return err
	}
	switch a.change.Action {
	case forge.RepoSeen:
		return nil
	case forge.Checked:
		return a.applyCheck(repo)
	case forge.Pushed:
		return a.applyPush(repo)
	case forge.ThreadDeleted:
		return a.deleteThread(repo)
	default:
		return a.applyToThread(repo)
	}
}

// resolveRepo gives a repository without an id if it is neither described nor stored.
func (a *changeApplier) resolveRepo() (model.Repo, error) {
	if !a.change.HasOnlyRepoID() {
		return a.resolver.Repo(a.change.Repo, max(a.change.At, a.change.Thread.UpdatedAt))
	}
	row, err := db.OrZero(a.tx.RepoOnForge(a.ctx, a.resolver.connection.ID, a.change.Repo.ID))
	if row.IsPersonal { // The team has not described it.
		return model.Repo{}, nil
	}
	return model.Repo(row), model.Wrap(err, "read forge repository %d", a.change.Repo.ID)
}

func (a *changeApplier) applyToThread(repo model.Repo) (err error) {
	if a.Actor, err = a.resolver.Person(a.change.Actor); err != nil {
		return err
	}
	if a.change.Action == forge.Moved {
		if err := a.moveIssue(repo); err != nil {
			return err
		}
	}
	isWanted, err := a.storeThread(repo)
	if err != nil || !isWanted {
		return err
	}
	// This comes first, so that a request that is made as a draft becomes ready is told once.
	if err := a.announceIfReady(); err != nil {
		return err
	}
	if err := a.announce(); err != nil {
		return err
	}
	if err := a.ruleOnChange(); err != nil {
		return err
	}
	if err := a.keepExcerpts(); err != nil {
		return err
	}
	if err := a.endTeamRequests(); err != nil {
		return err
	}
	if a.thread.MergeSHA != "" && a.Owner == nil {
		if err := a.UpdateBranch(a.thread.Repo); err != nil {
			return err
		}
	}
	if a.change.HasSequel {
		return nil
	}
	return a.AnnounceHead(a.thread)
}

func (a *changeApplier) ruleOnChange() error {
	switch {
	case a.before.ID != 0 && !a.wasPersonal:
		return a.RuleOnChange(a.before, a.thread)
	case a.change.Action == forge.Seen || a.change.AddsLabels || a.thread.IsDraft: // No other change can be what labelled it.
		return a.RuleOnChange(model.Thread{}, a.thread)
	default:
		return nil
	}
}

// announce calls the action for what the change says happened. This is done for a stale
// change too: each action knows whether it has been announced before.
func (a *changeApplier) announce() error {
	switch a.change.Action {
	case forge.Opened, forge.Readied, forge.Reopened:
		return a.applyOpening()
	case forge.Seen:
		return a.applyListing()
	case forge.Edited:
		return a.applyEdit()
	case forge.HeadMoved:
		return a.applyHeadMove()
	case forge.Closed:
		return a.applyClosing()
	case forge.Assigned:
		return a.applyAssignment()
	case forge.ReviewRequested:
		return a.applyRequest()
	case forge.ReviewWithdrawn:
		return a.applyWithdrawal()
	case forge.Reviewed:
		return a.applyReview()
	case forge.ReviewDismissed:
		return a.applyDismissal()
	case forge.Enqueued:
		return a.Enqueue(a.thread)
	case forge.Dequeued:
		return a.Dequeue(a.thread, CleanText(a.change.Cause))
	case forge.Commented, forge.CommentEdited, forge.LineCommented:
		return a.applyComment()
	case forge.CommentDeleted:
		return a.applyCommentDeletion()
	default:
		return nil
	}
}

// quietIfPruned stops an old change from being announced a second time. When retention
// deletes an old thread, the record of what was announced on it goes too, and a redelivered
// webhook would look new. So a change from before the time up to which the repository has
// been pruned is applied quietly.
func (a *changeApplier) quietIfPruned(repo model.Repo) error {
	isPruned, err := a.tx.HasPrunedAfter(a.ctx, repo.ID, a.At)
	if err != nil {
		return fmt.Errorf("check how far %s has been pruned: %w", repo.FullName, err)
	}
	a.IsQuiet = a.IsQuiet || isPruned
	return nil
}
