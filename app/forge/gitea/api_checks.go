package gitea

import (
	"context"
	"net/url"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
)

// Checks implements forge.API.
func (a *API) Checks(ctx context.Context, repo forge.Repo, sha string, _ int64) ([]forge.Change, error) {
	statuses, err := a.latestStatuses(ctx, repo, sha)
	if err != nil {
		return nil, err
	}
	v, err := a.readVersion(ctx)
	if err != nil {
		return nil, err
	}
	if !v.isForgejo() {
		return forge.Map(statuses, func(s status) forge.Change { return s.change(repo, sha) }), nil
	}
	runs, err := a.runsOn(ctx, repo, sha)
	if err != nil {
		return nil, err
	}
	changes := forge.Map(runs, func(r run) forge.Change { return r.change(repo) })
	for _, s := range statuses {
		changes = append(changes, inRun(s.change(repo, sha), s.runNumber(), runs))
	}
	return withoutReplacedRuns(changes, runs), nil
}

func (a *API) latestStatuses(ctx context.Context, repo forge.Repo, sha string) (statuses []status, err error) {
	type combined struct {
		Statuses []status `json:"statuses"`
	}
	err = readPages(ctx, a.client, repoPath(repo)+rest.Path("/commits/%s/status", sha), func(page combined) (int, bool) {
		statuses = append(statuses, page.Statuses...)
		return len(page.Statuses), true
	})
	return statuses, err
}

// runsOn lists the newest runs of Forgejo Actions on a commit, of which a schedule may have made thousands.
// Webhooks tell of runs and not of their jobs, so only a run can correct what a webhook said.
func (a *API) runsOn(ctx context.Context, repo forge.Repo, sha string) ([]run, error) {
	type listing struct {
		Runs []run `json:"workflow_runs"`
	}
	listed, err := rest.Get[listing](ctx, a.client, repoPath(repo)+rest.Path("/actions/runs?page=1&limit=%d&head_sha=", pageSize)+url.QueryEscape(sha))
	if err != nil && !rest.Is(err, rest.Missing, rest.Forbidden) { // Actions is switched off, or Forgejo is older than this list.
		return nil, err
	}
	return slices.DeleteFunc(listed.Runs, func(r run) bool { return !r.isCheck() || r.change(repo).Check.SHA != sha }), nil
}

// inRun puts a job's status into its run, so that the failure of both is announced once.
func inRun(job forge.Change, number int64, runs []run) forge.Change {
	if number == 0 {
		return job
	}
	// If the run is not listed, it is replaced by the next one that has this job.
	job.Check.Suite, job.Check.Workflow = number, job.Check.Name
	if i := slices.IndexFunc(runs, func(r run) bool { return r.Number == number }); i >= 0 {
		job.Check.Workflow = runs[i].workflow()
	}
	return job
}

func withoutReplacedRuns(changes []forge.Change, runs []run) []forge.Change {
	return slices.DeleteFunc(changes, func(c forge.Change) bool {
		return slices.ContainsFunc(runs, func(r run) bool { return r.workflow() == c.Check.Workflow && r.Number > c.Check.Suite })
	})
}
