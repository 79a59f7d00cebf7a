package ingest

import (
	"cmp"
	"context"

	"belfry/app/forge"
	"belfry/app/hub/activity"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// CorrectExcerpts takes only the excerpts from the change that ends a thread's history, as an owner's token has read it.
func (in *Ingester) CorrectExcerpts(ctx context.Context, tx *db.Tx, connection model.Connection, thread model.Thread, listing forge.Change, owner model.UserID) (err error) {
	a := changeApplier{Action: in.activity.Begin(ctx, tx, model.Person{}), ctx: ctx, tx: tx, resolver: NewPersonalResolver(ctx, tx, connection), thread: thread}
	a.Owner = &activity.Owner{UserID: owner}
	if a.change, err = a.resolver.correctDates(listing, tx.Now); err != nil {
		return err
	}
	return a.keepExcerpts()
}

// keepExcerpts stores the passages that were cut from a change's texts.
func (a *changeApplier) keepExcerpts() error {
	c := a.change
	if c.Thread.Passages != nil {
		err := a.KeepExcerpt(a.thread, activity.Text{
			ID: activity.Description, Author: a.thread.AuthorID, Passages: c.Thread.Passages,
			At: cmp.Or(c.Thread.UpdatedAt, a.At), IsEdit: c.Action == forge.Edited, IsListed: c.Comments != nil,
		})
		if err != nil {
			return err
		}
	}
	if c.Notes != nil {
		return a.keepListedExcerpts()
	}
	if c.Note.Passages == nil || a.noteText == (model.TextID{}) {
		return nil
	}
	text, err := a.textOf(c.Note, a.noteText)
	if err != nil {
		return err
	}
	if c.HasSequel { // A history has the text as it is now, under the date on which it was written.
		text.At = max(a.At, c.Thread.UpdatedAt)
	} else { // Only the names that a line comment had before show that it is an edit.
		text.At, text.IsEdit = a.At, c.Action == forge.CommentEdited || len(c.PriorMentions) > 0
	}
	if err := a.KeepExcerpt(a.thread, text); err != nil || c.HasSequel {
		return err
	}
	return a.lendToReview(text)
}

// lendToReview offers a webhook's comment on a line of code to its review, which may have no prose of its own.
func (a *changeApplier) lendToReview(line activity.Text) error {
	note := a.change.Note
	if line.ID.Kind != model.CommentText || note.ReviewID == 0 && !line.IsEdit {
		return nil
	}
	isDeleted, err := a.tx.IsNoteDeleted(a.ctx, a.thread.ID, model.CommentText, note.ID)
	if err != nil || isDeleted {
		return model.Wrap(err, "check whether note %d of thread %d is deleted", note.ID, a.thread.ID)
	}
	line.ID.Kind, line.Line = model.ReviewText, note.ID
	if note.ReviewID != 0 {
		line.ID, err = a.identifyReview(forge.Note{ID: note.ReviewID, Writing: forge.Writing{At: note.Writing.At, IsReview: true}})
	} else { // Gitea tells of its edit as of any comment's.
		line.ID.Number, err = db.OrZero(a.tx.ReviewQuotingLine(a.ctx, a.thread.ID, note.ID))
	}
	if err != nil || line.ID.Number == 0 {
		return model.Wrap(err, "find the review of note %d of thread %d", note.ID, a.thread.ID)
	}
	return a.KeepExcerpt(a.thread, line)
}

func (a *changeApplier) textOf(note forge.Note, id model.TextID) (activity.Text, error) {
	author, err := a.resolver.Person(cmp.Or(note.Writing.Author, a.change.Actor))
	return activity.Text{ID: id, Author: author.ID, URL: input.SafeLink(note.URL), IsInternal: note.IsInternal, Passages: note.Passages}, err
}

// keepListedExcerpts finds the edits and deletions that no webhook has told of.
func (a *changeApplier) keepListedExcerpts() error {
	names, err := a.noteNames()
	if err != nil {
		return err
	}
	list := activity.NoteList{At: min(a.change.ListedAt, a.tx.Now), Unclear: names.reviewsWithoutID()}
	firstLines := map[int64]forge.Note{}
	for _, note := range a.change.Notes {
		if first, isKnown := firstLines[note.ReviewID]; note.ReviewID != 0 && len(note.Passages) > 0 && (!isKnown || note.ID < first.ID) {
			firstLines[note.ReviewID] = note
		}
	}
	for _, note := range a.change.Notes {
		ids := names.textsOf(note)
		if len(ids) != 1 {
			list.Unclear = append(list.Unclear, ids...)
			continue
		}
		text, err := a.textOf(note, ids[0])
		if err != nil {
			return err
		}
		if line, hasLine := firstLines[note.ID]; hasLine && note.Writing.IsReview && len(note.Passages) == 0 {
			text.Line, text.URL, text.Passages = line.ID, input.SafeLink(line.URL), line.Passages
		}
		text.At, text.IsListed = max(forge.WholeSecond(list.At), a.change.Thread.UpdatedAt), true
		list.Notes = append(list.Notes, text)
	}
	return a.KeepListedExcerpts(a.thread, list)
}
