package activity

import (
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// NoteList is all the comments and reviews that a forge had on a thread at one time.
type NoteList struct {
	Notes []Text
	// Unclear are stored texts that the list may hold, though it cannot be told which of its notes they are.
	Unclear []model.TextID
	At      model.Time
}

// KeepListedExcerpts is KeepExcerpt for each note of a list. It erases the excerpts of the older notes that the list lacks.
func (a Action) KeepListedExcerpts(thread model.Thread, list NoteList) error {
	k, isKept, err := a.keeperOf(thread)
	if err != nil || !isKept {
		return err
	}
	rows, err := a.tx.ExcerptsOfThread(a.ctx, thread.ID, k.erasures)
	if err != nil {
		return fmt.Errorf("read the excerpts of thread %d: %w", thread.ID, err)
	}
	stored := map[model.TextID][]db.Excerpt{}
	for _, x := range rows {
		id := model.TextID{Kind: x.TextKind, Number: x.TextNumber}
		stored[id] = append(stored[id], x)
	}
	told, err := a.tx.TextsWithEvents(a.ctx, thread.ID, k.owner)
	if err != nil {
		return fmt.Errorf("list the texts that the events of thread %d tell of: %w", thread.ID, err)
	}
	hasEvent := map[model.TextID]bool{}
	for _, row := range told {
		hasEvent[model.TextID{Kind: row.TextKind, Number: row.TextNumber}] = true
	}
	for _, note := range list.Notes {
		if hasEvent[note.ID] {
			if err := k.keep(note, stored[note.ID], true); err != nil {
				return err
			}
		}
		delete(stored, note.ID)
	}
	for _, id := range append(list.Unclear, Description) {
		delete(stored, id)
	}
	for _, missing := range stored {
		if err := k.erase(missing, list.At); err != nil {
			return err
		}
	}
	return nil
}

// erase empties the excerpts from before a time. That someone's own token does not list an internal note says nothing of other people's.
func (k excerptKeeper) erase(stored []db.Excerpt, before model.Time) error {
	for _, x := range stored {
		if x.EditedAt >= before || len(x.Passages) == 0 || x.IsInternal && k.owner != 0 && x.OwnerUserID != k.owner {
			continue
		}
		if err := k.tx.EmptyExcerpt(k.ctx, before, x.ID); err != nil {
			return fmt.Errorf("erase excerpt %d: %w", x.ID, err)
		}
	}
	return nil
}

// EraseExcerpt erases what is kept of a text that has been deleted or edited just now, in a way that Belfry cannot follow.
func (a Action) EraseExcerpt(thread model.Thread, text model.TextID) error {
	k, isKept, err := a.keeperOf(thread)
	if err != nil || !isKept {
		return err
	}
	stored, err := k.stored(text)
	if err != nil {
		return err
	}
	return k.erase(stored, a.tx.Now+1)
}
