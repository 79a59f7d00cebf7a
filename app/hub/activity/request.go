package activity

import (
	"fmt"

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
			if err := a.repeat(model.Event{Kind: event.Kind, Thread: thread, Details: model.Details{Reviewers: []string{person.Login}}}); err != nil {
				return err
			}
			continue
		}
		event.Details.Reviewers = append(event.Details.Reviewers, person.Login)
		to, err := a.askedByName(thread, person)
		if err != nil {
			return err
		}
		named = append(named, to)
	}
	for _, team := range teams {
		isNew, err := a.setRequest(thread, Reviewer{Team: team.ID}, model.RequestOpen)
		if err != nil {
			return err
		}
		if !isNew {
			if err := a.repeat(model.Event{Kind: event.Kind, Thread: thread, Details: model.Details{Teams: []string{team.Name}}}); err != nil {
				return err
			}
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

// askedByName addresses a request to a person. When a team and one of its members are asked
// together, a forge sends two changes. If the person has a recent, unread notification
// through the team, it is reworded as a direct request, and they get no second one.
func (a Action) askedByName(thread model.Thread, person model.Person) (addressee, error) {
	to := addressee{person: person, reason: model.ReasonReviewRequested}
	if a.Owner != nil && a.Owner.UserID != person.UserID {
		return to, nil
	}
	reworded, err := a.tx.MakeRequestDirect(a.ctx, thread.ID, person.UserID, a.tx.Now.Add(-a.activity.cfg.BatchQuiet))
	if reworded > 0 {
		to.obstacle = model.ObstacleAskedAsTeam
	}
	return to, model.Wrap(err, "reword the team request to person %d on thread %d", person.ID, thread.ID)
}

// membersToAsk is a team's members. A request to the team notifies those who may read the thread, except
// its author and those who have an open request of their own.
func (a Action) membersToAsk(thread model.Thread, team model.Team) ([]addressee, error) {
	members, err := a.members(team, model.ReasonReviewRequested)
	if err != nil {
		return nil, err
	}
	for i, member := range members {
		own, err := db.OrZero(a.tx.ReviewRequest(a.ctx, thread.ID, member.person.ID, 0))
		if err != nil {
			return nil, fmt.Errorf("read the review request to person %d on thread %d: %w", member.person.ID, thread.ID, err)
		}
		switch {
		case member.person.ID == thread.AuthorID:
			members[i].obstacle = model.ObstacleIsAuthor
		case own.State == model.RequestOpen:
			members[i].obstacle = model.ObstacleAskedByName
		}
	}
	return a.checkAccess(thread, members)
}

// WithdrawRequest ends a review request, and announces nothing.
func (a Action) WithdrawRequest(thread model.Thread, from Reviewer) error {
	_, err := a.setRequest(thread, from, model.RequestWithdrawn)
	return err
}

// answerRequests ends the actor's own request, and those to their teams. The author cannot
// answer for a team by reviewing their own pull request.
func (a Action) answerRequests(thread model.Thread) error {
	if _, err := a.setRequest(thread, Reviewer{Person: a.Actor.ID}, model.RequestAnswered); err != nil {
		return err
	}
	if a.Actor.ID == thread.AuthorID {
		return nil
	}
	teams, err := a.tx.AskedTeamsOf(a.ctx, thread.ID, a.Actor.ID)
	if err != nil {
		return fmt.Errorf("find the requested teams of person %d on thread %d: %w", a.Actor.ID, thread.ID, err)
	}
	for _, team := range teams {
		if _, err := a.setRequest(thread, Reviewer{Team: team}, model.RequestAnswered); err != nil {
			return err
		}
	}
	return nil
}

// setRequest moves a review request to a state, and tells whether the state changed. A forge's
// change that is older than the stored state is ignored. A withdrawal or an answer is stored
// even if there is no request yet, so that a request that arrives after it is seen to be older.
func (a Action) setRequest(thread model.Thread, to Reviewer, state model.RequestState) (changed bool, err error) {
	if to == (Reviewer{}) {
		return false, nil
	}
	old, err := db.OrZero(a.tx.ReviewRequest(a.ctx, thread.ID, to.Person, to.Team))
	if err != nil {
		return false, fmt.Errorf("read a review request on thread %d: %w", thread.ID, err)
	}
	isLate := !thread.Repo.Local() && a.At < old.ChangedAt
	if isLate || (state == model.RequestOpen && old.State == state) {
		return false, nil
	}
	err = a.tx.SetReviewRequest(a.ctx, db.SetReviewRequestParams{
		ThreadID: thread.ID, PersonID: to.Person, TeamID: to.Team, ActorID: a.Actor.ID, State: state, ChangedAt: a.At,
	})
	if err != nil {
		return false, fmt.Errorf("set a review request on thread %d to %s: %w", thread.ID, state, err)
	}
	a.nudge(thread)
	return old.State != state, nil
}
