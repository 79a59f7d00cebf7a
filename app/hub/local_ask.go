package hub

import (
	"context"

	"belfry/app/model"
)

// Assign adds assignees to a local issue or pull request.
func (h *Hub) Assign(ctx context.Context, actor model.Actor, ref ThreadRef, logins []string) (model.Thread, error) {
	if len(logins) == 0 {
		return model.Thread{}, model.Invalid("assignees", "must name someone")
	}
	return onThread(ctx, h, actor, ref, asAuthorOrWriter, func(a act, thread model.Thread) (model.Thread, error) {
		people, err := a.readersNamed(thread, "assignees", logins)
		if err != nil {
			return thread, err
		}
		return thread, a.assign(thread, people)
	})
}

// Unassign removes assignees.
func (h *Hub) Unassign(ctx context.Context, actor model.Actor, ref ThreadRef, logins []string) (model.Thread, error) {
	return onThread(ctx, h, actor, ref, asAuthorOrWriter, func(a act, thread model.Thread) (model.Thread, error) {
		people, err := a.accountsNamed("assignees", logins)
		if err != nil {
			return thread, err
		}
		for _, person := range people {
			if err := a.unassign(thread, person.ID); err != nil {
				return thread, err
			}
		}
		return thread, nil
	})
}

// Reviewers names people by login and teams by name.
type Reviewers struct{ Logins, Teams []string }

func (r Reviewers) check() error {
	if len(r.Logins)+len(r.Teams) == 0 {
		return model.Invalid("reviewers", "must name someone, unless team_reviewers does")
	}
	return nil
}

// RequestReview asks people and teams to review a local pull request.
func (h *Hub) RequestReview(ctx context.Context, actor model.Actor, ref ThreadRef, from Reviewers) (model.Thread, error) {
	if err := from.check(); err != nil {
		return model.Thread{}, err
	}
	return onThread(ctx, h, actor, ref, asAuthorOrWriter, func(a act, pull model.Thread) (model.Thread, error) {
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
		return pull, a.requestReview(pull, people, teams)
	})
}

// WithdrawRequest takes review requests back.
func (h *Hub) WithdrawRequest(ctx context.Context, actor model.Actor, ref ThreadRef, from Reviewers) (model.Thread, error) {
	if err := from.check(); err != nil {
		return model.Thread{}, err
	}
	return onThread(ctx, h, actor, ref, asAuthorOrWriter, func(a act, pull model.Thread) (model.Thread, error) {
		people, err := a.accountsNamed("reviewers", from.Logins)
		if err != nil {
			return pull, err
		}
		teams, err := a.teamsNamed(pull.Repo, "team_reviewers", from.Teams)
		if err != nil {
			return pull, err
		}
		all := append(
			each(people, func(p model.Person) reviewer { return reviewer{person: p.ID} }),
			each(teams, func(t model.Team) reviewer { return reviewer{team: t.ID} })...)
		for _, one := range all {
			if err := a.withdrawRequest(pull, one); err != nil {
				return pull, err
			}
		}
		return pull, nil
	})
}
