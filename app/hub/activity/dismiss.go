package activity

import (
	"fmt"
	"slices"

	"belfry/app/model"
	"belfry/db"
)

// DismissReview drops the verdicts that a reviewer gave up to a time, and announces that once.
// Their review request stays answered.
func (a Action) DismissReview(pull model.Thread, reviewer model.Person, through model.Time) error {
	verdicts, dismissedThrough, err := a.verdictsOf(pull, reviewer.ID)
	if err != nil {
		return err
	}
	verdicts = slices.DeleteFunc(verdicts, func(v db.VerdictsOfRow) bool { return v.CreatedAt > through })
	// The review may still be on its way, or be older than the connection.
	isNews := len(verdicts) == 0 && dismissedThrough < through
	for _, verdict := range verdicts {
		isNews = isNews || !verdict.IsDismissed
		if err := a.tx.DismissReview(a.ctx, verdict.ID); err != nil {
			return fmt.Errorf("dismiss review %d: %w", verdict.ID, err)
		}
	}
	if err := a.tx.SetDismissedThrough(a.ctx, pull.ID, reviewer.ID, max(through, dismissedThrough)); err != nil {
		return fmt.Errorf("record a dismissal on thread %d: %w", pull.ID, err)
	}
	event := model.Event{Kind: model.ReviewDismissed, Thread: pull, Details: model.Details{Reviewers: []string{reviewer.Login}}}
	if !isNews {
		return a.repeat(event)
	}
	return a.Emit(event, addressee{person: reviewer, reason: model.ReasonParticipating})
}

// isDismissedAlready tells whether the actor's verdict arrives after its own dismissal. One from the
// very moment of a dismissal is a new verdict if another from that moment has been dismissed.
func (a Action) isDismissedAlready(pull model.Thread) (bool, error) {
	if pull.Repo.Local() {
		return false, nil
	}
	verdicts, dismissedThrough, err := a.verdictsOf(pull, a.Actor.ID)
	isSpent := slices.ContainsFunc(verdicts, func(v db.VerdictsOfRow) bool { return v.IsDismissed && v.CreatedAt == a.At })
	return a.At < dismissedThrough || a.At == dismissedThrough && !isSpent, err
}

// CanFollowDismissal tells whether the actor's last verdict has been dismissed, and not after this action's date.
func (a Action) CanFollowDismissal(pull model.Thread) (bool, error) {
	verdicts, dismissedThrough, err := a.verdictsOf(pull, a.Actor.ID)
	return len(verdicts) > 0 && verdicts[len(verdicts)-1].IsDismissed && a.At >= dismissedThrough, err
}

func (a Action) verdictsOf(pull model.Thread, reviewer model.PersonID) (verdicts []db.VerdictsOfRow, dismissedThrough model.Time, err error) {
	if verdicts, err = a.tx.VerdictsOf(a.ctx, pull.ID, reviewer); err != nil {
		return nil, 0, fmt.Errorf("list the verdicts of person %d on thread %d: %w", reviewer, pull.ID, err)
	}
	dismissedThrough, err = db.OrZero(a.tx.DismissedThrough(a.ctx, pull.ID, reviewer))
	return verdicts, dismissedThrough, model.Wrap(err, "read the dismissals of person %d on thread %d", reviewer, pull.ID)
}
