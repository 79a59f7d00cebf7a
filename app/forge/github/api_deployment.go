package github

import (
	"context"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

type pendingDeployment struct {
	Environment label      `json:"environment"`
	Reviewers   []approver `json:"reviewers"`
}

func (a *API) waitingDeployments(ctx context.Context, repo forge.Repo) ([]forge.Change, error) {
	runs, err := a.workflowRuns(ctx, repo, "status=waiting")
	if err != nil {
		return nil, err
	}
	var changes []forge.Change
	for _, run := range runs {
		requests, err := a.approvalRequests(ctx, repo, run)
		if rest.UnlessMissing(err) != nil {
			return nil, err
		}
		changes = append(changes, requests...)
	}
	return changes, nil
}

// approvalRequests leaves out the deployments that wait only for a timer or an app.
func (a *API) approvalRequests(ctx context.Context, repo forge.Repo, run workflowRun) ([]forge.Change, error) {
	pending, err := rest.Get[[]pendingDeployment](ctx, a.client, repoPath(repo)+rest.Path("/actions/runs/%d/pending_deployments", run.ID))
	var requests []forge.Change
	for _, p := range pending {
		if len(p.Reviewers) > 0 {
			requests = append(requests, approvalRequest(repo, run.deployment(p.Environment.Name, model.Open, run.UpdatedAt.Time), p.Reviewers))
		}
	}
	return requests, err
}

func (a *API) deploymentChanges(ctx context.Context, repo forge.Repo, number int64) ([]forge.Change, error) {
	run, err := rest.Get[workflowRun](ctx, a.client, repoPath(repo)+rest.Path("/actions/runs/%d", runOfDeployment(number)))
	if err != nil {
		return nil, err
	}
	requests, err := a.approvalRequests(ctx, repo, run)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(requests, func(c forge.Change) bool { return c.Thread.Number == number }); i >= 0 {
		return requests[i : i+1], nil
	}
	// GitHub no longer names the environment, and does not say when the wait ended.
	ended := run.deployment("", model.Closed, 0)
	ended.Number = number
	return []forge.Change{{Action: forge.Seen, Repo: repo, Thread: ended}}, nil
}
