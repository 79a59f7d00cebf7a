package ingest

import (
	"fmt"
	"slices"

	"belfry/app/forge"
	"belfry/app/hub/activity"
	"belfry/app/model"
	"belfry/db"
)

// noteNames says under which id the excerpt of a forge's note is kept. As a rule that is the forge's own.
// But a review has Belfry's id (see resolveReview), and a comment keeps its first id when its issue moves.
type noteNames struct {
	forge   model.ForgeKind
	reviews []db.ForgeReview
	moved   []db.CommentsFromBeforeMoveRow
}

func (a *changeApplier) noteNames() (names noteNames, err error) {
	switch names.forge = a.resolver.connection.Kind; a.thread.Kind {
	case model.Pull:
		names.reviews, err = a.tx.ForgeReviews(a.ctx, a.thread.ID)
	case model.Issue:
		names.moved, err = a.tx.CommentsFromBeforeMove(a.ctx, a.thread.ID)
	default:
	}
	return names, model.Wrap(err, "read the ids of the notes of thread %d", a.thread.ID)
}

// textsOf gives no id for a review that is not known, and several for a moved comment whose author wrote another in the same second.
func (n noteNames) textsOf(note forge.Note) (ids []model.TextID) {
	// Gitea numbers reviews among the comments, and tells of their edits in the same words.
	if note.Writing.IsReview || n.forge == model.Gitea {
		if i := slices.IndexFunc(n.reviews, func(r db.ForgeReview) bool { return r.ForgeID != 0 && r.ForgeID == note.ID }); i >= 0 {
			return []model.TextID{{Kind: model.ReviewText, Number: n.reviews[i].ID}}
		}
	}
	if note.Writing.IsReview {
		return nil
	}
	own := []model.TextID{{Kind: model.CommentText, Number: note.ID}}
	for _, first := range n.moved {
		if first.TextNumber == note.ID {
			return own
		}
		if first.ForgeID == note.Writing.Author.ID && first.HappenedAt == note.Writing.At {
			ids = append(ids, model.TextID{Kind: model.CommentText, Number: first.TextNumber})
		}
	}
	if ids == nil {
		return own
	}
	return ids
}

func (n noteNames) reviewsWithoutID() (ids []model.TextID) {
	for _, review := range n.reviews {
		if review.ForgeID == 0 {
			ids = append(ids, model.TextID{Kind: model.ReviewText, Number: review.ID})
		}
	}
	return ids
}

// identifyComment finds the text that a comment, a line comment or an edit is about. If it may be one of several, it erases their excerpts.
func (a *changeApplier) identifyComment() (model.TextID, error) {
	note := a.change.Note
	if note.Writing.IsReview {
		return a.identifyReview(note)
	}
	own := model.TextID{Kind: model.CommentText, Number: note.ID}
	if a.change.Action != forge.CommentEdited {
		return own, nil
	}
	switch ids, err := a.changedTexts(); {
	case err != nil:
		return own, err
	case len(ids) == 1:
		return ids[0], nil
	case a.change.HasSequel: // It need not have been edited at all.
		return own, nil
	default:
		return own, a.eraseExcerpts(ids)
	}
}

// changedTexts lists the texts that an edit or a deletion of a comment may be about. Gitea's webhook for a review has no id.
// Until a catch-up has read that id, a review is known by its author and date, and by its not being a comment that Belfry has heard of.
func (a *changeApplier) changedTexts() ([]model.TextID, error) {
	note := a.change.Note
	names, err := a.noteNames()
	ids := names.textsOf(note)
	if err != nil || names.forge != model.Gitea || a.change.HasSequel || names.reviewsWithoutID() == nil || ids[0].Kind == model.ReviewText {
		return ids, err
	}
	isComment, err := a.tx.IsNoteAnnounced(a.ctx, a.thread.ID, model.CommentText, note.ID)
	if err != nil || isComment {
		return ids, model.Wrap(err, "check whether note %d of thread %d has been announced", note.ID, a.thread.ID)
	}
	author, err := a.resolver.Person(note.Writing.Author)
	var reviews []model.TextID
	for _, review := range names.reviews {
		if review.ForgeID == 0 && review.PersonID == author.ID && review.HappenedAt.Sub(note.Writing.At).Abs() <= activity.SameEventSlack {
			reviews = append(reviews, model.TextID{Kind: model.ReviewText, Number: review.ID})
		}
	}
	if reviews == nil {
		return ids, err
	}
	return reviews, err
}

// identifyReview gives a review its id even if its edit, or one of its line comments, has arrived first.
func (a *changeApplier) identifyReview(review forge.Note) (model.TextID, error) {
	names, err := a.noteNames()
	if err != nil {
		return model.TextID{}, err
	}
	if ids := names.textsOf(review); ids != nil {
		return ids[0], nil
	}
	id, err := a.tx.InsertForgeReview(a.ctx, db.InsertForgeReviewParams{
		ThreadID: a.thread.ID, ForgeID: review.ID, HappenedAt: review.Writing.At, ReceivedAt: a.tx.Now,
	})
	if err != nil {
		return model.TextID{}, fmt.Errorf("record a review of thread %d: %w", a.thread.ID, err)
	}
	return model.TextID{Kind: model.ReviewText, Number: id}, nil
}

func (a *changeApplier) applyCommentDeletion() error {
	ids, err := a.changedTexts()
	if err != nil {
		return err
	}
	if err := a.eraseExcerpts(ids); err != nil {
		return err
	}
	return a.DeleteForgeComment(a.thread, a.change.Note.ID)
}

func (a *changeApplier) eraseExcerpts(texts []model.TextID) error {
	for _, text := range texts {
		if err := a.EraseExcerpt(a.thread, text); err != nil {
			return err
		}
	}
	return nil
}
