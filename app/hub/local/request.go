package local

import (
	"context"

	"belfry/app/hub/access"
	"belfry/app/hub/activity"
	"belfry/app/model"
)

// Reviewers names people by login and teams by name.
type Reviewers struct{ Logins, Teams []string }

func (r Reviewers) check() error {
	if len(r.Logins)+len(r.Teams) == 0 {
		return model.Invalid("reviewers", "must name someone, unless team_reviewers does")
	}
	return nil
}

// RequestReview asks people and teams to review a local pull request.
func (l *Local) RequestReview(ctx context.Context, actor model.Actor, ref access.ThreadRef, from Reviewers) (model.Thread, error) {
	if err := from.check(); err != nil {
		return model.Thread{}, err
	}
	return onThread(ctx, l, actor, ref, asAuthorOrWriter, func(a action, pull model.Thread) (model.Thread, error) {
		if pull.State != model.Open {
			return pull, model.Invalid("state", "%s is %s, so there is nothing to review", pull.Ref, pull.State)
		}
		people, err := a.readersNamed(pull, "reviewers", from.Logins)
		if err != nil {
			return pull, err
		}
		teams, err := a.teamsNamed(pull.Repo, "team_reviewers", from.Teams)
		if err != nil {
			return pull, err
		}
		return pull, a.RequestReview(pull, people, teams)
	})
}

// WithdrawRequest takes review requests back.
func (l *Local) WithdrawRequest(ctx context.Context, actor model.Actor, ref access.ThreadRef, from Reviewers) (model.Thread, error) {
	if err := from.check(); err != nil {
		return model.Thread{}, err
	}
	return onThread(ctx, l, actor, ref, asAuthorOrWriter, func(a action, pull model.Thread) (model.Thread, error) {
		people, err := a.accountsNamed("reviewers", from.Logins)
		if err != nil {
			return pull, err
		}
		teams, err := a.teamsNamed(pull.Repo, "team_reviewers", from.Teams)
		if err != nil {
			return pull, err
		}
		all := append(
			model.Map(people, func(p model.Person) activity.Reviewer { return activity.Reviewer{Person: p.ID} }),
			model.Map(teams, func(t model.Team) activity.Reviewer { return activity.Reviewer{Team: t.ID} })...)
		for _, one := range all {
			if err := a.WithdrawRequest(pull, one); err != nil {
				return pull, err
			}
		}
		return pull, nil
	})
}
