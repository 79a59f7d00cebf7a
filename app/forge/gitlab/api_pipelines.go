package gitlab

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

type pushEvent struct {
	Author    user       `json:"author"`
	CreatedAt forge.Time `json:"created_at"`
	Push      struct {
		Ref     string `json:"ref"`
		RefType string `json:"ref_type"`
		From    string `json:"commit_from"`
		To      string `json:"commit_to"`
	} `json:"push_data"`
}

// Head implements forge.API. Who pushed is known if that is among the project's latest pushes.
func (a *API) Head(ctx context.Context, repo forge.Repo, knownSHA string) (forge.Change, error) {
	if repo.DefaultBranch == "" {
		return forge.Change{}, nil
	}
	branch, err := rest.Get[struct {
		Commit commit `json:"commit"`
	}](ctx, a.client, rest.Path("/projects/%d/repository/branches/%s", repo.ID, repo.DefaultBranch))
	if err != nil || branch.Commit.ID == knownSHA {
		return forge.Change{}, rest.UnlessMissing(err)
	}
	head := branch.Commit
	events, err := firstPage[pushEvent](ctx, a, rest.Path("/projects/%d/events?action=pushed", repo.ID), 100)
	if rest.UnlessUnavailable(err) != nil {
		return forge.Change{}, err
	}
	push := forge.Change{Action: forge.Pushed, Repo: repo, At: head.CommittedAt.Time, Push: head.push(repo.DefaultBranch, "")}
	for _, e := range events {
		if e.Push.RefType == "branch" && e.Push.Ref == repo.DefaultBranch && e.Push.To == head.ID {
			push.Actor, push.At, push.Push.Before = e.Author.person(), e.CreatedAt.Time, forge.CommitOrNone(e.Push.From)
			break
		}
	}
	return push, nil
}

// Checks implements forge.API. Statuses from outside CI are jobs of a pipeline too.
func (a *API) Checks(ctx context.Context, repo forge.Repo, sha string, pull int64) ([]forge.Change, error) {
	var p pipeline
	var err error
	if pull == 0 {
		p, err = a.branchPipeline(ctx, repo, sha)
	} else {
		p, err = a.headPipeline(ctx, repo, sha, pull)
	}
	if err != nil || p.ID == 0 {
		return nil, err
	}
	var jobs []job
	if !p.state().Ended() || p.state().Failed() { // Only these take their date or link from the jobs.
		jobs, err = rest.List[job](ctx, a.client, rest.Path("/projects/%d/pipelines/%d/jobs", cmp.Or(p.ProjectID, repo.ID), p.ID))
		if rest.UnlessUnavailable(err) != nil {
			return nil, err
		}
	}
	p.SHA = sha
	return p.changes(repo, jobs, pull), nil
}

// branchPipeline is the default branch's latest pipeline on a commit. It has no id if there is none.
func (a *API) branchPipeline(ctx context.Context, repo forge.Repo, sha string) (pipeline, error) {
	path := rest.Path("/projects/%d/pipelines", repo.ID)
	listed, err := firstPage[pipeline](ctx, a, path+"?"+url.Values{"sha": {sha}, "ref": {repo.DefaultBranch}}.Encode(), 20)
	i := slices.IndexFunc(listed, pipeline.counts)
	if err != nil || i < 0 {
		return pipeline{}, err
	}
	// The list does not say when a pipeline finished.
	return rest.Get[pipeline](ctx, a.client, path+rest.Path("/%d", listed[i].ID))
}

// headPipeline is the pipeline that a merge request's page shows. It has no id if that did not run for this head.
func (a *API) headPipeline(ctx context.Context, repo forge.Repo, sha string, pull int64) (pipeline, error) {
	merge, err := rest.Get[struct {
		branches
		SHA      string   `json:"sha"`
		Pipeline pipeline `json:"head_pipeline"`
	}](ctx, a.client, threadPath(repo, model.Pull, pull))
	if err != nil {
		return pipeline{}, err
	}
	p := merge.Pipeline
	isTrialMerge := strings.HasPrefix(p.Ref, "refs/merge-requests/") && !strings.HasSuffix(p.Ref, "/head")
	p.Ref = merge.SourceBranch // as in its webhooks
	if p.SHA == sha {
		return p, nil
	}
	if !isTrialMerge || merge.SHA != sha {
		return pipeline{}, nil
	}
	// The head pipeline stays that of an earlier head if a push starts no pipeline.
	pushedAt, err := a.headPushedAt(ctx, repo, pull, sha)
	if err != nil || p.CreatedAt.Time < pushedAt {
		return pipeline{}, err
	}
	return p, nil
}

// headPushedAt is when a merge request got its present head. A new target makes a version too, with the same head.
func (a *API) headPushedAt(ctx context.Context, repo forge.Repo, pull int64, sha string) (at model.Time, err error) {
	newestFirst, err := rest.List[struct {
		Head      string     `json:"head_commit_sha"`
		CreatedAt forge.Time `json:"created_at"`
	}](ctx, a.client, threadPath(repo, model.Pull, pull)+"/versions")
	for _, version := range newestFirst {
		if version.Head != sha {
			break
		}
		at = version.CreatedAt.Time
	}
	return at, err
}
