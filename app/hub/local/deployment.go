package local

import (
	"context"

	"belfry/app/hub/access"
	"belfry/app/input"
	"belfry/app/model"
)

// NewDeployment is a deployment that waits for approval.
type NewDeployment struct {
	Environment string
	Description string
	Approvers   Reviewers
}

// RequestDeployment tells people and teams that a deployment of a local repository waits for their approval.
func (l *Local) RequestDeployment(ctx context.Context, actor model.Actor, slug string, in NewDeployment) (deployment model.Thread, err error) {
	deployment.Kind = model.Deployment
	if deployment.Ref, err = input.ParseLine("environment", in.Environment); err != nil {
		return deployment, err
	}
	if deployment.Title, err = input.ParseOptionalLine("description", in.Description); err != nil {
		return deployment, err
	}
	if err := in.Approvers.check(); err != nil {
		return deployment, err
	}
	return inRepo(ctx, l, actor, slug, model.Write, func(a action, repo model.Repo) (_ model.Thread, err error) {
		deployment.Repo, deployment.AuthorID = repo, a.Actor.ID
		if deployment.Number, err = a.nextNumber(repo, model.Deployment); err != nil {
			return deployment, err
		}
		if deployment, err = a.addThread(deployment); err != nil {
			return deployment, err
		}
		people, teams, err := a.reviewersNamed(deployment, in.Approvers)
		if err != nil {
			return deployment, err
		}
		return deployment, a.RequestApproval(deployment, people, teams)
	})
}

// EndDeployment records that a local deployment no longer waits, whether it was approved, rejected or cancelled.
func (l *Local) EndDeployment(ctx context.Context, actor model.Actor, ref access.ThreadRef, state string) (model.Thread, error) {
	if _, err := input.Choose("state", state, model.Closed); err != nil {
		return model.Thread{}, err
	}
	return onThread(ctx, l, actor, ref, asWriter, onlyDeployments, func(a action, deployment model.Thread) (model.Thread, error) {
		deployment.State = model.Closed
		err := a.touch(&deployment)
		return deployment, err
	})
}
