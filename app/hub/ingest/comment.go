package ingest

import (
	"fmt"
	"slices"

	"belfry/app/forge"
	"belfry/app/hub/activity"
	"belfry/app/input"
	"belfry/app/model"
)

func (a *changeApplier) applyComment() (err error) {
	if a.noteText, err = a.identifyComment(); err != nil {
		return err
	}
	if a.thread.Kind == model.Issue {
		// A forge copies the comments of an issue that moves, under new ids.
		isCopy, err := a.tx.IsCommentFromBeforeMove(a.ctx, a.thread.ID, a.Actor.ID, a.At)
		if err != nil || isCopy {
			return model.Wrap(err, "check whether a comment on thread %d is from before its move", a.thread.ID)
		}
	}
	if edit := a.Action; a.change.Action == forge.CommentEdited || a.change.HasSequel {
		if a.change.HasSequel { // A catch-up has the text as it is now, under the date on which it was written.
			edit.At = forge.WholeSecond(a.tx.Now)
		}
		if err := edit.KeepMentions(a.thread, a.note().ID, a.change.Note.Mentions); err != nil {
			return err
		}
	}
	if a.change.Action != forge.Commented {
		return a.EditNote(a.thread, a.note())
	}
	_, err = a.AddNote(a.thread, a.note())
	return err
}

// applyListing takes back the comments, and the mentions in the description, that a catch-up no longer finds.
func (a *changeApplier) applyListing() error {
	if a.change.Comments == nil {
		return nil
	}
	if err := a.keepDescribedMentions(); err != nil {
		return err
	}
	stored, err := a.tx.ForgeCommentsBefore(a.ctx, a.thread.ID, a.change.ListedAt)
	if err != nil {
		return fmt.Errorf("list the comments of thread %d: %w", a.thread.ID, err)
	}
	for _, id := range stored {
		if slices.Contains(a.change.Comments, id) {
			continue
		}
		if err := a.DeleteForgeComment(a.thread, id); err != nil {
			return err
		}
	}
	return nil
}

// note is the change's comment or review, in the form that the actions take.
func (a *changeApplier) note() activity.Note {
	described := a.change.Note
	return activity.Note{
		ID: model.TextID{Kind: model.CommentText, Number: described.ID}, Text: a.noteText, Verdict: a.change.Verdict,
		Mentions: a.addedMentions(described.Mentions), URL: input.SafeLink(described.URL), IsInternal: described.IsInternal,
	}
}

// addedMentions leaves out the names that a text already had before it was edited. Belfry's
// own record of announced mentions is not enough: the text may be older than the connection,
// and fixing a typo in it would then notify everyone whom it mentions.
func (a *changeApplier) addedMentions(mentions model.Mentions) model.Mentions {
	return slices.DeleteFunc(slices.Clone(mentions), func(name string) bool {
		return slices.Contains(a.change.PriorMentions, name)
	})
}
