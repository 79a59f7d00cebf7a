package ingest

import (
	"slices"

	"belfry/app/forge"
	"belfry/app/hub/activity"
	"belfry/app/model"
	"belfry/db"
)

func (a *changeApplier) meetReviewers() (people []model.Person, teams []model.Team, err error) {
	for _, described := range a.change.Teams {
		team, err := a.resolver.Team(a.thread.Repo.OrgID, described)
		if err != nil {
			return nil, nil, err
		}
		teams = append(teams, team)
	}
	people, err = a.resolver.people(a.change.People)
	return people, teams, err
}

func (a *changeApplier) asked() error {
	people, teams, err := a.meetReviewers()
	if err != nil {
		return err
	}
	for _, person := range people {
		err := a.tx.NoteAsk(a.ctx, db.NoteAskParams{
			ThreadID: a.thread.ID, PersonID: person.ID, ActorID: a.Actor.ID, AskedAt: a.At, IsThroughTeam: len(a.change.ViaTeams) > 0,
		})
		if err != nil {
			return err
		}
	}
	return a.RequestReview(a.thread, people, teams)
}

func (a *changeApplier) withdrawn() error {
	people, teams, err := a.meetReviewers()
	if err != nil {
		return err
	}
	for _, team := range teams {
		if err := a.WithdrawRequest(a.thread, activity.Reviewer{Team: team.ID}); err != nil {
			return err
		}
	}
	for _, person := range people {
		if err := a.WithdrawRequest(a.thread, activity.Reviewer{Person: person.ID}); err != nil {
			return err
		}
		if err := a.askAgainIfOvertaken(person); err != nil {
			return err
		}
	}
	return nil
}

// endTeamRequests withdraws what people were asked as members of a team, once
// no team is asked any more: one of them has answered, or it was taken back.
func (a *changeApplier) endTeamRequests() error {
	if a.isStale || !a.change.AsksNoTeam {
		return nil
	}
	members, err := a.tx.AskedThroughTeam(a.ctx, a.thread.ID, a.At)
	if err != nil {
		return err
	}
	for _, member := range members {
		if slices.ContainsFunc(a.change.Thread.Reviewers, func(p forge.Person) bool { return p.ID == member.ForgeID }) {
			continue
		}
		if err := a.WithdrawRequest(a.thread, activity.Reviewer{Person: member.ID}); err != nil {
			return err
		}
	}
	return nil
}

// askAgainIfOvertaken follows the end of a request. A second request that
// overtook that end on the way here found the first still open, and is news only now.
func (a *changeApplier) askAgainIfOvertaken(person model.Person) error {
	ask, err := a.tx.LastAsk(a.ctx, a.thread.ID, person.ID)
	if db.Missing(err) {
		return nil
	}
	if err != nil || ask.AskedAt <= a.At {
		return err
	}
	asker := a.Action
	asker.At = ask.AskedAt
	request, err := a.tx.ReviewRequest(a.ctx, a.thread.ID, person.ID, 0)
	if err != nil || request.ChangedAt >= asker.At {
		return err
	}
	if asker.Actor, err = a.tx.Person(a.ctx, ask.ActorID); err != nil {
		return err
	}
	return asker.RequestReview(a.thread, []model.Person{person}, nil)
}
