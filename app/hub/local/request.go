package local

import (
	"context"
	"fmt"
	"slices"

	"belfry/app/hub/access"
	"belfry/app/hub/activity"
	"belfry/app/model"
)

// Reviewers names people by login and teams by name.
type Reviewers struct{ Logins, Teams []string }

func (r Reviewers) check() error {
	if len(r.Logins)+len(r.Teams) == 0 {
		return model.Invalid("reviewers", "name a person or a team")
	}
	return nil
}

// RequestReview asks people and teams to review a local pull request.
func (l *Local) RequestReview(ctx context.Context, actor model.Actor, ref access.ThreadRef, from Reviewers) (model.Thread, error) {
	if err := from.check(); err != nil {
		return model.Thread{}, err
	}
	return onThread(ctx, l, actor, ref, asAuthorOrWriter, onlyPulls, func(a action, pull model.Thread) (model.Thread, error) {
		if pull.State != model.Open {
			return pull, model.Invalid("state", "%s is %s, so there is nothing to review", pull.Ref, pull.State)
		}
		people, teams, err := a.reviewersNamed(pull, from)
		if err != nil {
			return pull, err
		}
		if slices.ContainsFunc(people, func(p model.Person) bool { return p.ID == pull.AuthorID }) {
			return pull, model.Invalid("reviewers", "the author of a pull request cannot be asked to review it")
		}
		return pull, a.RequestReview(pull, people, teams)
	})
}

// reviewersNamed finds the people and teams to be asked, and refuses those who may not read the thread.
func (a action) reviewersNamed(thread model.Thread, from Reviewers) (people []model.Person, teams []model.Team, err error) {
	if people, err = a.readersNamed(thread, "reviewers", from.Logins); err != nil {
		return nil, nil, err
	}
	if teams, err = a.teamsNamed(thread.Repo, "team_reviewers", from.Teams); err != nil {
		return nil, nil, err
	}
	for _, team := range teams {
		if err := a.checkTeamReads(thread, team); err != nil {
			return nil, nil, err
		}
	}
	return people, teams, nil
}

// checkTeamReads refuses a team in which nobody may read the thread.
func (a action) checkTeamReads(thread model.Thread, team model.Team) error {
	members, err := a.tx.TeamMembers(a.ctx, team.ID)
	if err != nil {
		return fmt.Errorf("read the members of team %d: %w", team.ID, err)
	}
	for _, member := range members {
		reads, err := access.MayRead(a.ctx, a.tx.Queries, member.UserID, thread.ID)
		if err != nil {
			return err
		}
		if reads {
			return nil
		}
	}
	return model.Invalid("team_reviewers", "nobody in the team %s can read %s", team.Name, thread.Repo.FullName)
}

// WithdrawRequest takes review requests back.
func (l *Local) WithdrawRequest(ctx context.Context, actor model.Actor, ref access.ThreadRef, from Reviewers) (model.Thread, error) {
	if err := from.check(); err != nil {
		return model.Thread{}, err
	}
	return onThread(ctx, l, actor, ref, asAuthorOrWriter, onlyPulls, func(a action, pull model.Thread) (model.Thread, error) {
		people, err := a.peopleToRemove("reviewers", from.Logins)
		if err != nil {
			return pull, err
		}
		teams, err := a.teamsNamed(pull.Repo, "team_reviewers", from.Teams)
		if err != nil {
			return pull, err
		}
		all := append(
			model.Map(people, func(id model.PersonID) activity.Reviewer { return activity.Reviewer{Person: id} }),
			model.Map(teams, func(t model.Team) activity.Reviewer { return activity.Reviewer{Team: t.ID} })...)
		for _, one := range all {
			if err := a.WithdrawRequest(pull, one); err != nil {
				return pull, err
			}
		}
		return pull, nil
	})
}
