package activity

import (
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// Neither of these events has an actor. Whoever pushed the secret or started the deployment must hear too.

// RaiseAlert tells a repository's administrators of a security alert, once until ForgetOpening is called.
func (a Action) RaiseAlert(alert model.Thread) error {
	if isNews, err := a.recordOpening(alert); err != nil || !isNews {
		return err
	}
	admins, err := a.tx.RepoAdministrators(a.ctx, alert.Repo.ID, alert.Repo.OrgID)
	if err != nil {
		return fmt.Errorf("list the administrators of %s: %w", alert.Repo.FullName, err)
	}
	a.Actor = model.Person{}
	return a.Emit(model.Event{Kind: model.AlertOpened, Thread: alert}, model.Map(admins, func(p db.Person) addressee {
		return addressee{person: model.Person(p), reason: model.ReasonAssigned}
	})...)
}

// RequestApproval tells those who may approve a deployment that it waits, once until ForgetOpening is called.
func (a Action) RequestApproval(deployment model.Thread, people []model.Person, teams []model.Team) error {
	if isNews, err := a.recordOpening(deployment); err != nil || !isNews {
		return err
	}
	event := model.Event{Kind: model.DeploymentRequested, Thread: deployment}
	var named []addressee
	for _, person := range people {
		event.Details.Reviewers = append(event.Details.Reviewers, person.Login)
		named = append(named, addressee{person: person, reason: model.ReasonReviewRequested})
	}
	for _, team := range teams {
		members, err := a.readingMembers(deployment, team, model.ReasonReviewRequested)
		if err != nil {
			return err
		}
		event.Details.Teams, named = append(event.Details.Teams, team.Name), append(named, members...)
	}
	a.Actor = model.Person{}
	return a.Emit(event, named...)
}

// ForgetOpening announces nothing. It is for an alert or a deployment that had ended and is open again.
func (a Action) ForgetOpening(thread model.Thread) error {
	return model.Wrap(a.tx.ForgetAnnouncedState(a.ctx, thread.ID, model.Open), "record that thread %d is open again", thread.ID)
}
