package personal

import (
	"cmp"
	"fmt"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/hub/activity"
	"belfry/app/hub/ingest"
	"belfry/app/model"
	"belfry/db"
)

// applyHistory hands a thread's changes to package ingest, a slice at a time. readAt is when they were read, by the forge's clock.
func (p *poll) applyHistory(l listedThread, changes []forge.Change, readAt model.Time) error {
	var t teller
	found := p.findingsIn(changes)
	for from := 0; from < len(changes) && (from == 0 || l.ThreadID != 0); from += changesPerWrite {
		to := min(from+changesPerWrite, len(changes))
		err := p.store(func(tx *db.Tx) (err error) {
			if from == 0 {
				if t, err = p.beginHistory(tx, &l, changes); err != nil {
					return err
				}
			}
			if found.hadLine = t.hadLine; l.ThreadID == 0 {
				return p.saveHidden(tx, l)
			}
			hasTold, err := p.applyChanges(tx, t, changes[:to], from, readAt)
			if found.hasTold = found.hasTold || hasTold; err != nil || to < len(changes) {
				return err
			}
			if l.HasHistory, l.IsTitleOnly = true, false; l.IsNews {
				l.NewsAt = t.nextNewsAt(readAt)
			}
			return p.settle(tx, l, found)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *poll) beginHistory(tx *db.Tx, l *listedThread, changes []forge.Change) (teller, error) {
	last, isNew := changes[len(changes)-1], l.ThreadID == 0
	// The list's word on the repository is not passed on, since the team may have a newer one.
	if err := ingest.NewPersonalResolver(p.ctx, tx, p.connection).Restrict(forge.Change{Repo: forge.Repo{ID: l.ForgeID}, Thread: last.Thread}); err != nil {
		return teller{}, err
	}
	if err := p.attach(tx, l, forge.Change{Repo: last.Repo, Thread: last.Thread}); err != nil {
		return teller{}, err
	}
	return p.tellerOf(tx, *l, isNew, changes)
}

// applyChanges applies a history from a place on, and says whether the owner was told of anything.
func (p *poll) applyChanges(tx *db.Tx, t teller, changes []forge.Change, from int, readAt model.Time) (hasTold bool, err error) {
	for place := from; place < len(changes); place++ {
		change := changes[place]
		if change.Comments != nil {
			change.ListedAt = readAt.Add(-activity.SameEventSlack)
		}
		events, err := p.ingester.ApplyForOwner(p.ctx, tx, p.connection, change, t.ownerOf(place, change))
		if err != nil {
			return false, err
		}
		hasTold = hasTold || slices.ContainsFunc(events, func(e ingest.Announced) bool { return e.People > 0 })
	}
	return hasTold, nil
}

// readBriefly gives each notification a line from what the forge's list says of it.
func (p *poll) readBriefly(all []listedThread) error {
	var shown []listedThread
	for _, l := range all {
		repo, err := p.repoOf(l, !l.IsTitleOnly)
		if p.unlessMinor(err) != nil {
			return err
		}
		if repo.refusal != nil && !p.mayShowTitle(l) {
			if err := p.hideOrRetry(l, repo.refusal); err != nil {
				return err
			}
			continue
		}
		l.n.Repo, l.IsTitleOnly = repo.Repo, l.IsTitleOnly || repo.refusal != nil
		shown = append(shown, l)
	}
	if len(shown) == 0 {
		return nil
	}
	return p.store(func(tx *db.Tx) error {
		for _, l := range shown {
			if err := p.applyBriefly(tx, l); err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *poll) applyBriefly(tx *db.Tx, l listedThread) error {
	described := l.n.Thread
	described.State, described.UpdatedAt = cmp.Or(described.State, model.Unknown), forge.Undated
	if l.Kind == model.Other {
		described.UpdatedAt = l.n.UpdatedAt
	}
	if err := p.attach(tx, &l, forge.Change{Repo: l.n.Repo, Thread: described, At: l.n.UpdatedAt}); err != nil {
		return err
	}
	if l.ThreadID == 0 {
		return p.saveHidden(tx, l)
	}
	if l.NewsAt = max(l.NewsAt, l.NotifiedAt+1); l.IsTitleOnly {
		l.CheckedAt = tx.Now
	}
	l.HasHistory = false
	return p.settle(tx, l, findings{})
}

// attach stores a thread's description, and gives the owner access to it, so that its changes can reach them. A few words
// from a list replace no full description. The row gets no thread if that has been deleted, or has moved.
func (p *poll) attach(tx *db.Tx, l *listedThread, described forge.Change) error {
	stored, err := p.storedThread(tx, *l)
	if err != nil {
		return err
	}
	if stored.ID == 0 || stored.UpdatedAt == forge.Undated || l.Kind == model.Other {
		described.Action, described.HasSequel = forge.Seen, true
		if _, err := p.ingester.ApplyForOwner(p.ctx, tx, p.connection, described, activity.Owner{UserID: p.token.UserID}); err != nil {
			return err
		}
		if stored, err = p.storedThread(tx, *l); err != nil {
			return err
		}
	}
	l.ThreadID = stored.ID
	if err := p.save(tx, *l); err != nil {
		return err
	}
	switch isBrief := described.Thread.UpdatedAt == forge.Undated; {
	case isBrief && l.IsTitleOnly && !p.listsOnlyReadable():
		return p.updateDoubt(tx, *l, &rest.Error{Fault: rest.Forbidden})
	case isBrief && l.Attempts >= readAttempts:
		return nil
	default: // The forge has just shown it.
		return p.updateDoubt(tx, *l, nil)
	}
}

func (p *poll) storedThread(tx *db.Tx, l listedThread) (db.Thread, error) {
	repo, err := db.OrZero(tx.RepoOnForge(p.ctx, p.connection.ID, l.ForgeID))
	if err != nil {
		return db.Thread{}, fmt.Errorf("read forge repository %d: %w", l.ForgeID, err)
	}
	thread, err := db.OrZero(tx.ThreadByNumber(p.ctx, repo.ID, l.Kind, l.Number))
	return thread, model.Wrap(err, "read %s %d of forge repository %d", l.Kind, l.Number, l.ForgeID)
}

// begin starts an action that has no actor.
func (p *poll) begin(tx *db.Tx, owner activity.Owner, at model.Time) activity.Action {
	action := p.activity.Begin(p.ctx, tx, model.Person{})
	action.Owner, action.At = &owner, min(at, tx.Now)
	return action
}
