package github

import (
	"cmp"
	"context"
	"net/url"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
)

// activity is an entry in a repository's log of pushes and merges.
type activity struct {
	Before string     `json:"before"`
	After  string     `json:"after"`
	Actor  user       `json:"actor"`
	At     forge.Time `json:"timestamp"`
}

// pushOf is the latest push of a commit to a branch. It is zero if that is not among the last few, or the log cannot be read.
func (a *API) pushOf(ctx context.Context, repo forge.Repo, branch, sha string) (activity, error) {
	latest, err := rest.Get[[]activity](ctx, a.client, repoPath(repo)+"/activity?per_page=5&ref="+url.QueryEscape("refs/heads/"+branch))
	if i := slices.IndexFunc(latest, func(push activity) bool { return push.After == sha }); i >= 0 {
		return latest[i], nil
	}
	return activity{}, unlessUnavailable(err)
}

// Head implements forge.API.
func (a *API) Head(ctx context.Context, repo forge.Repo, knownSHA string) (forge.Change, error) {
	if repo.DefaultBranch == "" {
		return forge.Change{}, nil
	}
	found, err := rest.Get[branch](ctx, a.client, repoPath(repo)+rest.Path("/branches/%s", repo.DefaultBranch))
	head := found.Commit
	if err != nil || head.SHA == "" || head.SHA == knownSHA {
		return forge.Change{}, rest.UnlessMissing(err)
	}
	logged, err := a.pushOf(ctx, repo, repo.DefaultBranch, head.SHA)
	if err != nil {
		return forge.Change{}, err
	}
	push := head.pushTo(repo.DefaultBranch)
	push.Before = forge.CommitOrNone(logged.Before)
	return forge.Change{Action: forge.Pushed, Repo: repo, Push: push, Actor: logged.Actor.person(), At: cmp.Or(logged.At.Time, head.Commit.Committer.Date.Time)}, nil
}

// Checks implements forge.API. A fine-grained token may be unable to read check runs, and the
// workflow runs then stand in for their jobs. Only they tell of a workflow that could not start.
func (a *API) Checks(ctx context.Context, repo forge.Repo, sha string, pull int64) ([]forge.Change, error) {
	runs, err := a.workflowRuns(ctx, repo, "head_sha="+url.QueryEscape(sha))
	if unlessUnavailable(err) != nil {
		return nil, err
	}
	summaries, ignoredSuites := currentRuns(repo, sha, pull, runs)

	var results []forge.Change
	commitPath := repoPath(repo) + rest.Path("/commits/%s", sha)
	err = rest.Walk(ctx, a.client.Remembering(), commitPath+"/check-runs?filter=latest&per_page=100", func(page struct {
		Runs []checkRun `json:"check_runs"`
	}) bool {
		for _, run := range page.Runs {
			if !ignoredSuites[run.Suite.ID] {
				results = append(results, run.result(repo))
			}
		}
		return true
	})
	if unlessUnavailable(err) != nil {
		return nil, err
	}
	err = rest.Walk(ctx, a.client.Remembering(), commitPath+"/status?per_page=100", func(page struct {
		Statuses []status `json:"statuses"`
	}) bool {
		for _, s := range page.Statuses {
			results = append(results, s.result(repo, sha))
		}
		return true
	})
	// A run comes after its jobs, so that a failure is announced under the job's name.
	return append(results, summaries...), unlessUnavailable(err)
}

// currentRuns gives the result of each workflow's latest run, and the suites of the runs that do not count.
// Without a pull request, the commit is the default branch's head, and only that branch's runs count.
func currentRuns(repo forge.Repo, sha string, pull int64, runs []workflowRun) (results []forge.Change, ignoredSuites map[int64]bool) {
	latest, ignoredSuites := map[string]int64{}, map[int64]bool{}
	for _, run := range runs {
		isForeign := pull == 0 && run.HeadBranch != "" && run.HeadBranch != repo.DefaultBranch
		if run.HeadSHA == sha && !run.isForQueue() && !isForeign { // An old Enterprise Server does not filter by commit.
			latest[run.workflow()] = max(latest[run.workflow()], run.SuiteID)
		}
	}
	for _, run := range runs {
		if suite, ok := latest[run.workflow()]; ok && suite == run.SuiteID {
			results = append(results, run.result(repo))
		} else {
			ignoredSuites[run.SuiteID] = true
		}
	}
	return results, ignoredSuites
}

// maxRuns is the most that GitHub gives of a filtered list of runs.
const maxRuns = 1000

func (a *API) workflowRuns(ctx context.Context, repo forge.Repo, filter string) (runs []workflowRun, err error) {
	err = rest.Walk(ctx, a.client.Remembering(), repoPath(repo)+"/actions/runs?exclude_pull_requests=true&per_page=100&"+filter, func(page struct {
		Runs []workflowRun `json:"workflow_runs"`
	}) bool {
		runs = append(runs, page.Runs...)
		return len(runs) < maxRuns
	})
	return runs, err
}
