package activity

import (
	"cmp"
	"fmt"
	"math"

	"belfry/app/model"
	"belfry/db"
)

// Note is a comment or, if it has a verdict, a review.
type Note struct {
	// ID identifies a forge's note within its thread. A local note has none until it is stored.
	ID model.TextID
	// Text is set if its excerpt is kept under another id than that: it is a review's edit, or a comment that has moved.
	Text       model.TextID
	Verdict    model.Verdict
	Body       string // only a local note's whole text is kept
	Mentions   model.Mentions
	URL        string
	IsInternal bool
	// SHA is the head that a review was given on. Empty means the present one.
	SHA string
	// FollowsDismissal says that a review came after its reviewer's last dismissal, even if their dates are equal.
	FollowsDismissal bool
}

func (n Note) event(thread model.Thread) model.Event {
	event := model.Event{
		Kind: model.CommentCreated, Thread: thread, Text: cmp.Or(n.Text, n.ID), IsInternal: n.IsInternal,
		Details: model.Details{Verdict: n.Verdict, URL: n.URL, Mentions: n.Mentions},
	}
	if n.Verdict != "" {
		event.Kind, event.Details.ForgeReview = model.ReviewSubmitted, n.ID.Number
	} else {
		event.Details.NoteID = n.ID.Number
	}
	return event
}

// AddNote stores and announces a comment or review, and returns its id. A note
// that has been announced before is treated as an edit, and the id is zero.
func (a Action) AddNote(thread model.Thread, n Note) (id int64, err error) {
	if n.ID != (model.TextID{}) {
		added, err := a.tx.AnnounceNote(a.ctx, thread.ID, n.ID.Kind, n.ID.Number)
		if err != nil {
			return 0, fmt.Errorf("record note %d of thread %d as announced: %w", n.ID.Number, thread.ID, err)
		}
		if added == 0 {
			return 0, a.unlessDeleted(thread, n, func() error { return a.repeatText(n.event(thread), n.ID) })
		}
	}
	event, kind := n.event(thread), model.CommentText
	if n.Verdict == "" {
		id, err = a.storeComment(thread, n)
		event.Details.CommentID = id
	} else {
		id, err = a.storeReview(thread, n)
		event.Details.ReviewID, kind = id, model.ReviewText
	}
	if err != nil {
		return 0, err
	}
	if err := a.MarkEarlierRead(thread); err != nil {
		return 0, err
	}
	event.Text = cmp.Or(event.Text, model.TextID{Kind: kind, Number: id})
	named, err := a.mentioned(thread, cmp.Or(n.ID, event.Text), n.Mentions)
	if err != nil {
		return 0, err
	}
	return id, a.Emit(event, named...)
}

func (a Action) storeComment(thread model.Thread, n Note) (int64, error) {
	id, err := a.tx.InsertComment(a.ctx, db.InsertCommentParams{
		ThreadID: thread.ID, AuthorID: a.Actor.ID, Body: n.Body, IsInternal: n.IsInternal, CreatedAt: a.At, ForgeID: n.ID.Number,
	})
	return id, model.Wrap(err, "store a comment on thread %d", thread.ID)
}

// storeReview stores a review, and ends the review requests that it answers.
func (a Action) storeReview(thread model.Thread, n Note) (int64, error) {
	if err := a.answerRequests(thread); err != nil {
		return 0, err
	}
	isDismissed, err := a.isDismissedAlready(thread)
	if err != nil {
		return 0, err
	}
	id, err := a.tx.InsertReview(a.ctx, db.InsertReviewParams{
		ThreadID: thread.ID, AuthorID: a.Actor.ID, Verdict: n.Verdict, Body: n.Body, CreatedAt: a.At,
		HeadSHA: cmp.Or(n.SHA, thread.HeadSHA), IsDismissed: isDismissed && !n.FollowsDismissal && n.Verdict != model.Commented,
	})
	return id, model.Wrap(err, "store a review of thread %d", thread.ID)
}

// EditNote notifies the people whom a forge's note mentions for the first time, unless it has been deleted.
func (a Action) EditNote(thread model.Thread, n Note) error {
	return a.unlessDeleted(thread, n, func() error { return a.echo(n.event(thread), n.ID, n.Mentions) })
}

func (a Action) unlessDeleted(thread model.Thread, n Note, announce func() error) error {
	isDeleted, err := a.tx.IsNoteDeleted(a.ctx, thread.ID, n.ID.Kind, n.ID.Number)
	if err != nil || isDeleted {
		return model.Wrap(err, "check whether note %d of thread %d is deleted", n.ID.Number, thread.ID)
	}
	return announce()
}

// MarkEarlierRead marks the actor's notifications from before their note as read: whoever
// writes on a thread has seen it. A forge's note can arrive late, so what happened after it
// was written stays unread.
func (a Action) MarkEarlierRead(thread model.Thread) error {
	if a.Actor.UserID == 0 || a.Owner != nil && a.Owner.UserID != a.Actor.UserID {
		return nil
	}
	moment := a.At
	if thread.Repo.Local() {
		// Local actions are never late, so everything is earlier, even within the same millisecond.
		moment = math.MaxInt64
	}
	if err := a.tx.ReadNotificationsBefore(a.ctx, thread.ID, a.Actor.UserID, moment); err != nil {
		return fmt.Errorf("mark user %d's notifications on thread %d read: %w", a.Actor.UserID, thread.ID, err)
	}
	return model.Wrap(a.tx.ReadLineIfAllRead(a.ctx, thread.ID, a.Actor.UserID), "mark user %d's line for thread %d read", a.Actor.UserID, thread.ID)
}
