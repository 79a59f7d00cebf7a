package ingest

import (
	"cmp"

	"belfry/app/forge"
	"belfry/app/hub/activity"
	"belfry/app/input"
	"belfry/app/model"
)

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
	return a.KeepExcerpt(a.thread, text)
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
		text.At, text.IsListed = max(wholeSecond(list.At), a.change.Thread.UpdatedAt), true
		list.Notes = append(list.Notes, text)
	}
	return a.KeepListedExcerpts(a.thread, list)
}
