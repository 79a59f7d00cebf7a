package activity

import (
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// AnnounceHead announces what holds for a pull request's present head and has not been announced:
// that it has moved since someone asked for changes, and the checks that fail on it. A push, a review
// and a commit's results can arrive in any order, so call it after each change to a pull request.
func (a Action) AnnounceHead(pull model.Thread) error {
	if pull.Kind != model.Pull || pull.State != model.Open {
		return nil
	}
	if err := a.repeatAll(model.Event{Kind: model.PullUpdated, Thread: pull}); err != nil {
		return err
	}
	if err := a.announceUpdate(pull); err != nil {
		return err
	}
	if a.Owner != nil { // Checks come from the team alone.
		return nil
	}
	return a.announceFailures(pull)
}

// announceUpdate tells each reviewer once for each review, however many pushes follow it.
func (a Action) announceUpdate(pull model.Thread) error {
	untold, err := a.tx.UntoldOfChanges(a.ctx, pull.ID)
	if err != nil || len(untold) == 0 {
		return model.Wrap(err, "find who asked for changes on thread %d", pull.ID)
	}
	push, err := a.tx.PushOf(a.ctx, pull.Repo.ID, "", pull.HeadSHA)
	if err != nil {
		return fmt.Errorf("read the push of %s: %w", pull.HeadSHA, err)
	}
	if a.Actor, err = a.tx.Person(a.ctx, push.PusherID); err != nil {
		return fmt.Errorf("read who pushed %s: %w", pull.HeadSHA, err)
	}
	a.At = max(a.At, push.PushedAt) // later than the review, even if it is the review that has just arrived
	event := model.Event{Kind: model.PullUpdated, Thread: pull, Details: model.Details{SHA: pull.HeadSHA}}
	var named []addressee
	for _, row := range untold {
		if err := a.tx.MarkReviewOutdated(a.ctx, a.At, row.ReviewID); err != nil {
			return fmt.Errorf("record that the head has moved since review %d: %w", row.ReviewID, err)
		}
		event.Details.Reviewers = append(event.Details.Reviewers, row.Person.Login)
		named = append(named, addressee{person: model.Person(row.Person), reason: model.ReasonParticipating})
	}
	return a.Emit(event, named...)
}

// AwaitReady records that a pull request is a draft, so that Ready announces the end of that.
func (a Action) AwaitReady(draft model.Thread) error {
	return model.Wrap(a.tx.AwaitReady(a.ctx, draft.ID), "record that thread %d is a draft", draft.ID)
}

// Ready tells those whose review request is open that a draft has been marked ready.
func (a Action) Ready(pull model.Thread) error {
	if err := a.tx.AnnounceReady(a.ctx, pull.ID, a.At); err != nil {
		return fmt.Errorf("record that thread %d is ready: %w", pull.ID, err)
	}
	requests, err := a.tx.OpenRequestsOf(a.ctx, pull.ID)
	if err != nil {
		return fmt.Errorf("list the open review requests of thread %d: %w", pull.ID, err)
	}
	event := model.Event{Kind: model.PullReady, Thread: pull}
	var named []addressee
	for _, request := range requests {
		asked, err := a.askedBy(pull, request, &event.Details)
		if err != nil {
			return err
		}
		named = append(named, asked...)
	}
	return a.Emit(event, named...)
}

// RepeatReady is for a draft whose end has been announced; see repeat.
func (a Action) RepeatReady(pull model.Thread) error {
	return a.repeat(model.Event{Kind: model.PullReady, Thread: pull})
}

// askedBy is whom a review request asks. It adds the person's or the team's name to details.
func (a Action) askedBy(pull model.Thread, request db.OpenRequestsOfRow, details *model.Details) ([]addressee, error) {
	if request.TeamID == 0 {
		person, err := a.tx.Person(a.ctx, request.PersonID)
		details.Reviewers = append(details.Reviewers, person.Login)
		return []addressee{{person: person, reason: model.ReasonReviewRequested}}, model.Wrap(err, "read reviewer %d", request.PersonID)
	}
	team, err := a.tx.TeamByID(a.ctx, request.TeamID)
	if err != nil {
		return nil, fmt.Errorf("read team %d: %w", request.TeamID, err)
	}
	details.Teams = append(details.Teams, team.Name)
	return a.membersToAsk(pull, model.Team(team))
}
