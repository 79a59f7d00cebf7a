package activity

import (
	"cmp"
	"math"

	"belfry/app/model"
	"belfry/db"
)

// Note is a comment, or with a verdict a review.
type Note struct {
	// ID tells a forge's note from the thread's others. A local note has none until it is stored.
	ID         model.TextID
	Verdict    model.Verdict
	Body       string // only a local note's text is kept
	Mentions   model.Mentions
	URL        string
	IsInternal bool
}

func (n Note) event(thread model.Thread) model.Event {
	event := model.Event{
		Kind: model.CommentCreated, Thread: thread, IsInternal: n.IsInternal,
		Details: model.Details{Verdict: n.Verdict, URL: n.URL},
	}
	if n.Verdict != "" {
		event.Kind = model.ReviewSubmitted
	}
	return event
}

// AddNote stores and announces a comment or review, and returns its id. A note
// that is known already is treated as an edit, and gives no id.
func (a Action) AddNote(thread model.Thread, n Note) (id int64, err error) {
	if n.ID != (model.TextID{}) {
		isNew, err := isNews(a.tx.AnnounceNote(a.ctx, thread.ID, n.ID.Kind, n.ID.Number))
		if err != nil {
			return 0, err
		}
		if !isNew {
			return 0, a.EditNote(thread, n)
		}
	}
	event, kind := n.event(thread), model.CommentText
	if n.Verdict == "" {
		id, err = a.tx.InsertComment(a.ctx, db.InsertCommentParams{
			ThreadID: thread.ID, AuthorID: a.Actor.ID, Body: n.Body, IsInternal: n.IsInternal, CreatedAt: a.At,
		})
		event.Details.CommentID = id
	} else if err = a.answerRequests(thread); err == nil {
		id, err = a.tx.InsertReview(a.ctx, db.InsertReviewParams{
			ThreadID: thread.ID, AuthorID: a.Actor.ID, Verdict: n.Verdict, Body: n.Body, CreatedAt: a.At,
		})
		event.Details.ReviewID, kind = id, model.ReviewText
	}
	if err != nil {
		return 0, err
	}
	if err := a.catchUpOn(thread); err != nil {
		return 0, err
	}
	named, err := a.newlyMentioned(thread, cmp.Or(n.ID, model.TextID{Kind: kind, Number: id}), n.Mentions)
	if err != nil {
		return 0, err
	}
	return id, a.Emit(event, named...)
}

// EditNote tells those whom a forge's note did not mention before.
func (a Action) EditNote(thread model.Thread, n Note) error {
	return a.echo(n.event(thread), n.ID, n.Mentions)
}

// catchUpOn marks read, for the actor, what happened on the thread before they wrote on it.
func (a Action) catchUpOn(thread model.Thread) error {
	if a.Actor.UserID == 0 {
		return nil
	}
	moment := a.At
	if thread.Repo.Local() {
		moment = math.MaxInt64 // here things arrive in order, even within one millisecond
	}
	if err := a.tx.ReadNotificationsBefore(a.ctx, thread.ID, a.Actor.UserID, moment); err != nil {
		return err
	}
	return a.tx.ReadLineIfAllRead(a.ctx, thread.ID, a.Actor.UserID)
}
