package hub

import (
	"slices"
	"strconv"
	"time"

	"belfry/app/model"
	"belfry/db"
)

// A forge's webhook and its API may date one review this far apart.
const reviewClockSlack = 5 * time.Second

func (a *applying) note() note {
	described := a.change.Note
	return note{
		key: "comment " + strconv.FormatInt(described.ID, 10), verdict: a.change.Verdict,
		mentions: a.added(described.Mentions), url: forgeLink(described.URL), isInternal: described.IsInternal,
	}
}

func (a *applying) reviewed() error {
	id, err := a.meetReview()
	if err != nil {
		return err
	}
	review := a.note()
	review.key = "review " + strconv.FormatInt(id, 10)
	if _, err := a.addNote(a.thread, review); err != nil {
		return err
	}
	return a.askAgainIfOvertaken(a.actor)
}

// meetReview gives a review one number, although the webhooks of Gitea and
// GitLab give it no id and their APIs do.
func (a *applying) meetReview() (int64, error) {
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
		ThreadID: a.thread.ID, PersonID: a.actor.ID, Verdict: string(a.change.Verdict), ForgeID: forgeID,
		HappenedAt: a.at, ReceivedAt: a.tx.Now,
	})
}

func (a *applying) resembles(known db.ForgeReview) bool {
	after := a.at.Sub(known.HappenedAt)
	switch {
	case known.PersonID != a.actor.ID || known.Verdict != string(a.change.Verdict):
		return false
	case a.change.Note.ID != 0:
		// GitLab dates a verdict by the last edit before it, so it happened between then and its arrival.
		latest := max(known.HappenedAt, known.ReceivedAt).Add(reviewClockSlack)
		return known.ForgeID == 0 && after >= -reviewClockSlack && a.at <= latest
	case known.ForgeID != 0 || a.meet.connection.Kind == model.GitLab: // which may send one approval as two events
		return after.Abs() <= reviewClockSlack
	default:
		return after == 0
	}
}
