package activity

import (
	"belfry/app/model"
	"belfry/db"
)

// Reviewer is a person or a team that can be asked for a review.
type Reviewer struct {
	Person model.PersonID
	Team   model.TeamID
}

// RequestReview announces, in one event, the requests that are not open already.
func (a Action) RequestReview(thread model.Thread, people []model.Person, teams []model.Team) error {
	event := model.Event{Kind: model.ReviewRequested, Thread: thread}
	var named []addressee
	for _, person := range people {
		isNew, err := a.setRequest(thread, Reviewer{Person: person.ID}, model.RequestOpen)
		if err != nil {
			return err
		}
		if !isNew {
			continue
		}
		event.Details.Reviewers = append(event.Details.Reviewers, person.Login)
		// Forges report a team and one of its members apart. That is one request to the person.
		reworded, err := a.tx.MakeRequestDirect(a.ctx, thread.ID, person.UserID, a.tx.Now.Add(-a.activity.cfg.BatchQuiet))
		if err != nil {
			return err
		}
		if reworded == 0 {
			named = append(named, addressee{person: person, reason: model.ReasonReviewRequested})
		}
	}
	for _, team := range teams {
		isNew, err := a.setRequest(thread, Reviewer{Team: team.ID}, model.RequestOpen)
		if err != nil {
			return err
		}
		if !isNew {
			continue
		}
		event.Details.Teams = append(event.Details.Teams, team.Name)
		members, err := a.membersToAsk(thread, team)
		if err != nil {
			return err
		}
		named = append(named, members...)
	}
	if event.Details.Reviewers == nil && event.Details.Teams == nil {
		return nil
	}
	return a.Emit(event, named...)
}

// membersToAsk leaves out the author, and whoever has a request of their own.
func (a Action) membersToAsk(thread model.Thread, team model.Team) ([]addressee, error) {
	members, err := a.members(team, model.ReasonReviewRequested)
	if err != nil {
		return nil, err
	}
	var named []addressee
	for _, member := range members {
		own, err := db.OrZero(a.tx.ReviewRequest(a.ctx, thread.ID, member.person.ID, 0))
		if err != nil {
			return nil, err
		}
		if own.State != model.RequestOpen && member.person.ID != thread.AuthorID {
			named = append(named, member)
		}
	}
	return a.amongReaders(thread, named)
}

// WithdrawRequest is silent.
func (a Action) WithdrawRequest(thread model.Thread, from Reviewer) error {
	_, err := a.setRequest(thread, from, model.RequestWithdrawn)
	return err
}

// answerRequests ends the actor's own request, and those to their teams.
func (a Action) answerRequests(thread model.Thread) error {
	if _, err := a.setRequest(thread, Reviewer{Person: a.Actor.ID}, model.RequestAnswered); err != nil || a.Actor.ID == thread.AuthorID {
		return err
	}
	teams, err := a.tx.AskedTeamsOf(a.ctx, thread.ID, a.Actor.ID)
	if err != nil {
		return err
	}
	for _, team := range teams {
		if _, err := a.setRequest(thread, Reviewer{Team: team}, model.RequestAnswered); err != nil {
			return err
		}
	}
	return nil
}

// setRequest moves a request to a state, unless something later has moved it
// already. An end is stored even with no request, which may still be on its way.
func (a Action) setRequest(thread model.Thread, to Reviewer, state model.RequestState) (changed bool, err error) {
	if to == (Reviewer{}) {
		return false, nil
	}
	old, err := db.OrZero(a.tx.ReviewRequest(a.ctx, thread.ID, to.Person, to.Team))
	if err != nil {
		return false, err
	}
	isLate := !thread.Repo.Local() && a.At < old.ChangedAt
	if isLate || (state == model.RequestOpen && old.State == state) {
		return false, nil
	}
	return old.State != state, a.tx.SetReviewRequest(a.ctx, db.SetReviewRequestParams{
		ThreadID: thread.ID, PersonID: to.Person, TeamID: to.Team, ActorID: a.Actor.ID, State: state, ChangedAt: a.At,
	})
}
