package activity

import (
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// addresseesOf finds, from the names in a stored event, whom it is directed at now.
// When it was stored, Belfry may not have known a login, or who is in a team.
func (a Action) addresseesOf(event model.Event) ([]addressee, error) {
	thread, details := event.Thread, event.Details
	var named []addressee
	for _, name := range details.Mentions {
		found, err := a.resolveMention(thread.Repo, name)
		if err != nil && !db.Missing(err) {
			return nil, err
		}
		named = append(named, found...)
	}
	named, err := a.checkAccess(thread, named)
	if err != nil {
		return nil, err
	}
	for _, login := range append(details.Reviewers, details.Assignees...) {
		to, err := a.addresseeNamed(event, login)
		if err != nil {
			return nil, err
		}
		named = append(named, to)
	}
	for _, name := range details.Teams {
		team, err := db.OrZero(a.tx.TeamByName(a.ctx, thread.Repo.OrgID, name))
		if err != nil {
			return nil, fmt.Errorf("find the team %q: %w", name, err)
		}
		members, err := a.membersToAsk(thread, model.Team(team))
		if err != nil {
			return nil, err
		}
		named = append(named, members...)
	}
	return named, nil
}

func (a Action) addresseeNamed(event model.Event, login string) (addressee, error) {
	row, err := db.OrZero(a.tx.PersonByLogin(a.ctx, login, event.Thread.Repo.ConnectionID))
	if err != nil {
		return addressee{}, fmt.Errorf("find the person %q: %w", login, err)
	}
	switch person := model.Person(row); event.Kind {
	case model.ReviewRequested:
		return a.askedByName(event.Thread, person)
	case model.PullReady:
		return addressee{person: person, reason: model.ReasonReviewRequested}, nil
	case model.ThreadAssigned:
		return addressee{person: person, reason: model.ReasonAssigned}, nil
	default:
		return addressee{person: person, reason: model.ReasonParticipating}, nil
	}
}
