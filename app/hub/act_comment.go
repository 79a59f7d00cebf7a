package hub

import (
	"cmp"
	"math"
	"strconv"

	"belfry/app/model"
	"belfry/db"
)

// note is a comment, or with a verdict a review.
type note struct {
	// key is how the forge tells this note from the thread's others. A local note has none.
	key        string
	verdict    model.Verdict
	body       string // only a local note's text is kept
	mentions   model.Mentions
	url        string
	isInternal bool
}

func (n note) event(thread model.Thread) model.Event {
	event := model.Event{
		Kind: model.CommentCreated, Thread: thread, IsInternal: n.isInternal,
		Details: model.Details{Verdict: n.verdict, URL: n.url},
	}
	if n.verdict != "" {
		event.Kind = model.ReviewSubmitted
	}
	return event
}

// addNote stores and announces a comment or review, and returns its id. A note
// that is known already is treated as an edit, and gives no id.
func (a act) addNote(thread model.Thread, n note) (id int64, err error) {
	if n.key != "" {
		isNew, err := a.isNews(thread, n.key)
		if err != nil {
			return 0, err
		}
		if !isNew {
			return 0, a.editNote(thread, n)
		}
	}
	event := n.event(thread)
	if n.verdict == "" {
		id, err = a.tx.InsertComment(a.ctx, db.InsertCommentParams{
			ThreadID: thread.ID, AuthorID: a.actor.ID, Body: n.body, IsInternal: n.isInternal, CreatedAt: a.at,
		})
		event.Details.CommentID = id
	} else if err = a.answerRequests(thread); err == nil {
		id, err = a.tx.InsertReview(a.ctx, db.InsertReviewParams{
			ThreadID: thread.ID, AuthorID: a.actor.ID, Verdict: n.verdict, Body: n.body, CreatedAt: a.at,
		})
		event.Details.ReviewID = id
	}
	if err != nil {
		return 0, err
	}
	if err := a.catchUpOn(thread); err != nil {
		return 0, err
	}
	named, err := a.newlyMentioned(thread, cmp.Or(n.key, string(event.Kind)+" "+strconv.FormatInt(id, 10)), n.mentions)
	if err != nil {
		return 0, err
	}
	return id, a.emit(event, named...)
}

// editNote tells those whom a forge's note did not mention before.
func (a act) editNote(thread model.Thread, n note) error {
	return a.echo(n.event(thread), n.key, n.mentions)
}

// catchUpOn marks read, for the actor, what happened on the thread before they wrote on it.
func (a act) catchUpOn(thread model.Thread) error {
	if a.actor.UserID == 0 {
		return nil
	}
	moment := a.at
	if thread.Repo.Local() {
		moment = math.MaxInt64 // here things arrive in order, even within one millisecond
	}
	if err := a.tx.ReadNotificationsBefore(a.ctx, thread.ID, a.actor.UserID, moment); err != nil {
		return err
	}
	return a.tx.ReadLineIfAllRead(a.ctx, thread.ID, a.actor.UserID)
}
