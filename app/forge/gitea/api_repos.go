package gitea

import (
	"context"

	"belfry/app/forge"
	"belfry/app/forge/rest"
)

// listedRepo is a repository as the API describes it. A nil field was not given.
type listedRepo struct {
	repository
	IsMirror  bool  `json:"mirror"`
	HasIssues *bool `json:"has_issues"`
	HasPulls  *bool `json:"has_pull_requests"`
	Releases  *int  `json:"release_counter"`
}

func (r listedRepo) lacksThreads() bool {
	return r.HasIssues != nil && !*r.HasIssues && r.HasPulls != nil && !*r.HasPulls
}

func (r listedRepo) lacksReleases() bool { return r.Releases != nil && *r.Releases == 0 }

func (a *API) remember(listed listedRepo) forge.Repo {
	a.listed[listed.ID] = listed
	repo := listed.repo()
	// Every push counts as an update of the repository. A mirror takes the date of its newest commit instead.
	if !listed.IsMirror {
		repo.PushedAt = repo.UpdatedAt
	}
	return repo
}

// Repos implements forge.API.
func (a *API) Repos(ctx context.Context, org string) ([]forge.Repo, error) {
	repos, err := rest.List[listedRepo](ctx, a.client, rest.Path("/orgs/%s/repos", org))
	if err != nil {
		return nil, err
	}
	return forge.Map(repos, a.remember), nil
}

// Repo implements forge.API.
func (a *API) Repo(ctx context.Context, id int64) (forge.Repo, error) {
	found, err := rest.Get[listedRepo](ctx, a.client, rest.Path("/repositories/%d", id))
	if err != nil {
		return forge.Repo{}, err
	}
	return a.remember(found), nil
}

// RepoNamed implements forge.API.
func (a *API) RepoNamed(ctx context.Context, fullName string) (forge.Repo, error) {
	found, err := rest.Get[listedRepo](ctx, a.client, repoPath(forge.Repo{FullName: fullName}))
	if err != nil {
		return forge.Repo{}, err
	}
	return a.remember(found), nil
}
