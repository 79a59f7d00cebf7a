package notify

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// factReader reads what has happened since the events of one lane. It keeps what many of them share.
type factReader struct {
	ctx    context.Context
	q      *db.Queries
	bursts map[burstKey]model.Time
	checks map[model.ThreadID][]model.CheckResult
}

type burstKey struct {
	thread model.ThreadID
	kind   model.EventKind
	sha    string
}

func (r factReader) burstStart(d model.Delivery) (model.Time, error) {
	key := burstKey{d.Event.Thread.ID, d.Event.Kind, d.Event.Details.SHA}
	if at, isKnown := r.bursts[key]; isKnown || !rules.RuleFor(key.kind).ComesInBursts {
		return at, nil
	}
	at, err := db.OrZero(r.q.BurstStart(r.ctx, db.BurstStartParams{ThreadID: key.thread, UserID: d.UserID, Channel: d.Channel, DestinationID: d.Destination, Kind: key.kind, SHA: key.sha}))
	r.bursts[key] = at
	return at, model.Wrap(err, "read the last burst on thread %d for user %d", key.thread, d.UserID)
}

// aftermath reads the facts by which rules.Decide knows that a notification is no longer true.
func (r factReader) aftermath(d model.Delivery) (since rules.Aftermath, err error) {
	thread, details, holds := d.Event.Thread, d.Event.Details, true
	if d.Mentioned() && d.Event.Kind != model.ReviewSubmitted {
		return r.aftermathOfMention(d)
	}
	switch d.Event.Kind {
	case model.ReviewRequested, model.PullReady:
		return r.aftermathOfRequest(d)
	case model.CheckFailed:
		if r.checks[thread.ID] == nil {
			r.checks[thread.ID], err = r.q.CurrentChecks(r.ctx, thread.Repo.ID, thread.HeadSHA)
		}
		since.Check = rules.StateOfFailure(details, r.checks[thread.ID])
	case model.ThreadAssigned:
		holds, err = r.q.IsAssigned(r.ctx, thread.ID, d.UserID)
	case model.PullUpdated:
		if thread.State == model.Open { // Otherwise its end is the better reason.
			holds, err = r.q.HasChangedSinceReview(r.ctx, thread.ID, d.UserID)
		}
	case model.ReviewSubmitted:
		if !d.Mentioned() { // A dismissal takes back the verdict, and not the text.
			since.IsUndone, err = r.q.IsReviewDismissed(r.ctx, details.ReviewID)
		}
	case model.ReviewDismissed:
		since.IsUndone, err = r.q.HasStandingVerdict(r.ctx, thread.ID, rules.List(details.Reviewers))
	case model.PullDequeued:
		var entry db.MergeQueueEntry
		entry, err = db.OrZero(r.q.MergeQueueEntry(r.ctx, thread.ID))
		since.IsUndone = entry.QueuedAt > d.Event.HappenedAt
	case model.BranchFailed:
		var taker model.Taker
		taker, err = r.q.Taker(r.ctx, thread)
		since.IsUndone = details.IsEscalation && taker.ID != 0
	case model.BranchFixed:
		return r.aftermathOfFix(d)
	default:
	}
	since.IsUndone = since.IsUndone || !holds
	return since, model.Wrap(err, "read how thread %d stands for user %d", thread.ID, d.UserID)
}

func (r factReader) aftermathOfRequest(d model.Delivery) (since rules.Aftermath, err error) {
	thread := d.Event.Thread.ID
	state, err := db.OrZero(r.q.RequestStateOf(r.ctx, thread, d.UserID))
	if err != nil {
		return since, fmt.Errorf("read the review request to user %d on thread %d: %w", d.UserID, thread, err)
	}
	since.Request = cmp.Or(state, model.RequestWithdrawn) // as for someone who has left the team
	since.IsReplaced, err = r.q.IsToldAgain(r.ctx, db.IsToldAgainParams{ThreadID: thread, UserID: d.UserID, Channel: d.Channel, DestinationID: d.Destination, ID: d.ID, Kind: d.Event.Kind})
	return since, model.Wrap(err, "look for a newer review request on thread %d", thread)
}

func (r factReader) aftermathOfFix(d model.Delivery) (rules.Aftermath, error) {
	thread := d.Event.Thread
	red, err := db.OrZero(r.q.RedBranchOf(r.ctx, thread.Repo.ID))
	if err != nil {
		return rules.Aftermath{}, fmt.Errorf("check whether the default branch of %s is failing: %w", thread.Repo.FullName, err)
	}
	knows, err := r.q.KnowsOfFailure(r.ctx, thread.ID, d.UserID, d.Channel, d.Destination)
	return rules.Aftermath{IsUndone: red.ThreadID != 0, WasNeverTold: !knows}, model.Wrap(err, "check whether user %d was told of thread %d", d.UserID, thread.ID)
}

func (r factReader) aftermathOfMention(d model.Delivery) (since rules.Aftermath, err error) {
	thread, text := d.Event.Thread.ID, model.TextID{Kind: model.DescriptionText}
	if d.Event.Kind == model.CommentCreated {
		text = model.TextID{Kind: model.CommentText, Number: cmp.Or(d.Event.Details.NoteID, d.Event.Details.CommentID)}
	}
	removed, err := r.q.MentionsIn(r.ctx, thread, text.Kind, text.Number, d.UserID)
	if err != nil || len(removed) == 0 || slices.Contains(removed, false) {
		return since, model.Wrap(err, "read the mentions of user %d on thread %d", d.UserID, thread)
	}
	follows, err := r.q.FollowsBesidesMention(r.ctx, thread, d.UserID, d.Event.ID)
	since.IsUnmentioned = d.Event.IsEcho || !follows
	return since, model.Wrap(err, "check why user %d follows thread %d", d.UserID, thread)
}
