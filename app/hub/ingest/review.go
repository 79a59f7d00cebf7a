package ingest

import (
	"cmp"
	"fmt"
	"slices"

	"belfry/app/hub/activity"
	"belfry/app/model"
	"belfry/db"
)

func (a *changeApplier) applyReview() (err error) {
	review := a.note()
	// Before 18.10, GitLab dates an approval with the merge request's last change. One that is
	// given again then has the date of its dismissal, and only its later arrival tells them apart.
	if a.resolver.connection.Kind == model.GitLab && a.change.At == 0 && review.Verdict == model.Approved {
		if review.FollowsDismissal, err = a.CanFollowDismissal(a.thread); err != nil {
			return err
		}
	}
	id, err := a.resolveReview(review.FollowsDismissal)
	if err != nil {
		return err
	}
	review.ID = model.TextID{Kind: model.ReviewText, Number: id}
	a.noteText = review.ID
	// A late review was given on the head that its own payload describes.
	review.SHA = CleanText(cmp.Or(a.change.Note.SHA, a.change.Thread.HeadSHA))
	if _, err := a.AddNote(a.thread, review); err != nil {
		return err
	}
	return a.replayLaterRequest(a.Actor)
}

func (a *changeApplier) applyDismissal() error {
	reviewers, err := a.resolver.people(a.change.People)
	if err != nil {
		return err
	}
	for _, reviewer := range reviewers {
		if err := a.DismissReview(a.thread, reviewer, cmp.Or(a.change.ReviewedAt, a.At)); err != nil {
			return err
		}
	}
	return nil
}

// resolveReview returns Belfry's own id for the change's review, which is the same however
// the review arrives. The forge's id cannot serve: Gitea and GitLab send a review without one
// in a webhook and with one in a catch-up, and the two must not be announced as two reviews.
func (a *changeApplier) resolveReview(isNew bool) (int64, error) {
	stored, err := a.tx.ForgeReviews(a.ctx, a.thread.ID)
	if err != nil {
		return 0, fmt.Errorf("read the reviews of thread %d: %w", a.thread.ID, err)
	}
	forgeID := a.change.Note.ID
	if i := slices.IndexFunc(stored, func(r db.ForgeReview) bool { return forgeID != 0 && r.ForgeID == forgeID }); i >= 0 {
		return stored[i].ID, nil
	}
	if i := slices.IndexFunc(stored, a.isSameReview); i >= 0 && !isNew {
		id := stored[i].ID
		if forgeID != 0 {
			if err := a.tx.IdentifyForgeReview(a.ctx, forgeID, id); err != nil {
				return 0, fmt.Errorf("store the forge's id for review %d: %w", id, err)
			}
		}
		return id, nil
	}
	id, err := a.tx.InsertForgeReview(a.ctx, db.InsertForgeReviewParams{
		ThreadID: a.thread.ID, PersonID: a.Actor.ID, Verdict: string(a.change.Verdict), ForgeID: forgeID,
		HappenedAt: a.At, ReceivedAt: a.tx.Now,
	})
	return id, model.Wrap(err, "record a review of thread %d", a.thread.ID)
}

// isSameReview tells whether a stored review is the change's review, when their ids cannot
// say. They must have the same reviewer and verdict, and dates that are close enough.
func (a *changeApplier) isSameReview(stored db.ForgeReview) bool {
	gap := a.At.Sub(stored.HappenedAt)
	switch {
	case stored.PersonID != a.Actor.ID || stored.Verdict != string(a.change.Verdict):
		return false
	case a.change.Note.ID != 0, a.change.AwaitsID && stored.ForgeID == 0:
		// This review has an id, or soon will, so it can match only one that came without an id.
		// GitLab's webhook carries the date of the merge request's last edit, which may be long
		// before the review. The review happened between that date and the webhook's arrival.
		latest := max(stored.HappenedAt, stored.ReceivedAt).Add(activity.SameEventSlack)
		return stored.ForgeID == 0 && gap >= -activity.SameEventSlack && a.At <= latest
	case a.change.At == 0 && a.resolver.connection.Kind == model.GitLab && a.change.Verdict != model.Commented:
		// This is such a webhook, so it may tell of any verdict since its date.
		return gap <= activity.SameEventSlack
	case stored.ForgeID != 0 || a.resolver.connection.Kind == model.GitLab:
		// This is a webhook. Either a catch-up has read the review already, or the forge is
		// GitLab, which may send two webhooks for one approval.
		return gap.Abs() <= activity.SameEventSlack
	default:
		// Both are webhooks from a forge that sends one for each review, so only a redelivery
		// is the same review, and that has the same date.
		return gap == 0
	}
}
