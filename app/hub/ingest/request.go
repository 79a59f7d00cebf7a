package ingest

import (
	"fmt"
	"slices"

	"belfry/app/forge"
	"belfry/app/hub/activity"
	"belfry/app/model"
	"belfry/db"
)

func (a *changeApplier) resolveReviewers() (people []model.Person, teams []model.Team, err error) {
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

// applyRequest announces a review request. It also records the latest request to each person,
// even one that is not announced, for replayLaterRequest and endTeamRequests.
func (a *changeApplier) applyRequest() error {
	people, teams, err := a.resolveReviewers()
	if err != nil {
		return err
	}
	if a.thread.Kind == model.Deployment {
		return a.RequestApproval(a.thread, people, teams)
	}
	for _, person := range people {
		err := a.tx.SaveForgeAsk(a.ctx, db.SaveForgeAskParams{
			ThreadID: a.thread.ID, PersonID: person.ID, ActorID: a.Actor.ID, AskedAt: a.At, IsThroughTeam: len(a.change.ViaTeams) > 0,
		})
		if err != nil {
			return fmt.Errorf("record the review request to person %d on thread %d: %w", person.ID, a.thread.ID, err)
		}
	}
	return a.RequestReview(a.thread, people, teams)
}

func (a *changeApplier) applyWithdrawal() error {
	people, teams, err := a.resolveReviewers()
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
		if err := a.replayLaterRequest(person); err != nil {
			return err
		}
	}
	return nil
}

// endTeamRequests handles Gitea, which sends a request to a team as one request to each
// member, and sends nothing when it ends because one member has reviewed or it was withdrawn.
// The only sign is a later change in which the pull request lists no requested team. The
// members' requests are withdrawn then, except for those who are listed as reviewers themselves.
func (a *changeApplier) endTeamRequests() error {
	if a.isStale || !a.change.AsksNoTeam {
		return nil
	}
	members, err := a.tx.AskedThroughTeam(a.ctx, a.thread.ID, a.At)
	if err != nil {
		return fmt.Errorf("read the team requests of thread %d: %w", a.thread.ID, err)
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

// replayLaterRequest is called after a review or a withdrawal has ended a person's request.
// Suppose that Bob is asked, reviews, and is asked again, but the second request arrives before
// the review. The first request was still open then, so the second looked like a repeat and was
// not announced. Now that the review has arrived, the second request is made again, with its
// own actor and date.
func (a *changeApplier) replayLaterRequest(person model.Person) error {
	latest, err := a.tx.LastForgeAsk(a.ctx, a.thread.ID, person.ID)
	if db.Missing(err) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("read the latest review request to person %d on thread %d: %w", person.ID, a.thread.ID, err)
	}
	if latest.AskedAt <= a.At {
		return nil
	}
	request, err := a.tx.ReviewRequest(a.ctx, a.thread.ID, person.ID, 0)
	if err != nil {
		return fmt.Errorf("read the state of the review request to person %d on thread %d: %w", person.ID, a.thread.ID, err)
	}
	if request.ChangedAt >= latest.AskedAt { // the later request has been applied already, or has ended too
		return nil
	}
	replay := a.Action
	replay.At = latest.AskedAt
	if replay.Actor, err = a.tx.Person(a.ctx, latest.ActorID); err != nil {
		return fmt.Errorf("read person %d, who requested the review: %w", latest.ActorID, err)
	}
	return replay.RequestReview(a.thread, []model.Person{person}, nil)
}
