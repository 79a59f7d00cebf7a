package ingest

import (
	"slices"
	"time"

	"belfry/app/hub/activity"
	"belfry/app/model"
	"belfry/db"
)

// A forge's webhook and its API may date one review this far apart.
const reviewClockSlack = 5 * time.Second

func (a *changeApplier) note() activity.Note {
	described := a.change.Note
	return activity.Note{
		ID: model.TextID{Kind: model.CommentText, Number: described.ID}, Verdict: a.change.Verdict,
		Mentions: a.added(described.Mentions), URL: Link(described.URL), IsInternal: described.IsInternal,
	}
}

func (a *changeApplier) reviewed() error {
	id, err := a.meetReview()
	if err != nil {
		return err
	}
	review := a.note()
	review.ID = model.TextID{Kind: model.ReviewText, Number: id}
	if _, err := a.AddNote(a.thread, review); err != nil {
		return err
	}
	return a.askAgainIfOvertaken(a.Actor)
}

// meetReview gives a review one number, although the webhooks of Gitea and
// GitLab give it no id and their APIs do.
func (a *changeApplier) meetReview() (int64, error) {
	known, err := a.tx.ForgeReviews(a.ctx, a.thread.ID)
	if err != nil {
		return 0, err
	}
	forgeID := a.change.Note.ID
	if i := slices.IndexFunc(known, func(r db.ForgeReview) bool { return forgeID != 0 && r.ForgeID == forgeID }); i >= 0 {
		return known[i].ID, nil
	}
	for _, review := range known {
		if !a.resembles(review) {
			continue
		}
		if forgeID != 0 {
			err = a.tx.IdentifyForgeReview(a.ctx, forgeID, review.ID)
		}
		return review.ID, err
	}
	return a.tx.InsertForgeReview(a.ctx, db.InsertForgeReviewParams{
		ThreadID: a.thread.ID, PersonID: a.Actor.ID, Verdict: string(a.change.Verdict), ForgeID: forgeID,
		HappenedAt: a.At, ReceivedAt: a.tx.Now,
	})
}

func (a *changeApplier) resembles(known db.ForgeReview) bool {
	after := a.At.Sub(known.HappenedAt)
	switch {
	case known.PersonID != a.Actor.ID || known.Verdict != string(a.change.Verdict):
		return false
	case a.change.Note.ID != 0:
		// GitLab dates a verdict by the last edit before it, so it happened between then and its arrival.
		latest := max(known.HappenedAt, known.ReceivedAt).Add(reviewClockSlack)
		return known.ForgeID == 0 && after >= -reviewClockSlack && a.At <= latest
	case known.ForgeID != 0 || a.resolver.connection.Kind == model.GitLab: // which may send one approval as two events
		return after.Abs() <= reviewClockSlack
	default:
		return after == 0
	}
}
