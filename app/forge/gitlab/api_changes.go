package gitlab

import (
	"context"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// Changes implements forge.API.
func (a *API) Changes(ctx context.Context, repo forge.Repo, since model.Time, wants func(forge.Thread) bool) ([]forge.Change, error) {
	merges, err := a.changesOf(ctx, repo, since, model.Pull, wants)
	if err != nil || since == 0 {
		return merges, err
	}
	issues, err := a.changesOf(ctx, repo, since, model.Issue, wants)
	if err != nil {
		return slices.Concat(merges, issues), err
	}
	releases, err := a.releases(ctx, repo, since)
	return slices.Concat(merges, issues, releases), rest.UnlessUnavailable(err)
}

// OtherChanges implements forge.API. GitLab has no discussions apart from its issues.
func (a *API) OtherChanges(ctx context.Context, repo forge.Repo, since model.Time) ([]forge.Change, error) {
	comments, err := a.commitComments(ctx, repo, since)
	if rest.UnlessUnavailable(err) != nil {
		return nil, err
	}
	deployments, err := a.deployments(ctx, repo)
	if rest.UnlessUnavailable(err) != nil {
		return nil, err
	}
	alerts, err := a.vulnerabilities(ctx, repo, since)
	if rest.UnlessUnavailable(err) != nil {
		return nil, err
	}
	return slices.Concat(comments, deployments, alerts), nil
}

// OpenNumbers implements forge.API.
func (a *API) OpenNumbers(ctx context.Context, repo forge.Repo, kind model.ThreadKind) ([]int64, error) {
	if kind == model.Deployment {
		blocked, err := a.blockedDeployments(ctx, repo)
		return forge.Map(blocked, func(d deployment) int64 { return d.ID }), err
	}
	open, err := rest.List[listedThread](ctx, a.client, threadsPath(repo, kind)+"?state=opened")
	return forge.Map(open, func(t listedThread) int64 { return t.IID }), err
}

// ThreadChanges implements forge.API.
func (a *API) ThreadChanges(ctx context.Context, repo forge.Repo, kind model.ThreadKind, number int64, since model.Time) ([]forge.Change, error) {
	switch kind {
	case model.Deployment:
		return a.deploymentChanges(ctx, repo, number)
	case model.Issue, model.Pull:
		listed, err := rest.Get[listedThread](ctx, a.client, threadPath(repo, kind, number))
		if err != nil {
			return nil, err
		}
		return a.threadChanges(ctx, repo, listed, listed.thread(kind), since)
	default:
		return nil, &rest.Error{Fault: rest.Inapplicable, Call: "GET " + kind.Segment(), Detail: "such a thread cannot be read by its number"}
	}
}

func (a *API) changesOf(ctx context.Context, repo forge.Repo, since model.Time, kind model.ThreadKind, wants func(forge.Thread) bool) ([]forge.Change, error) {
	query := "?state=opened"
	if since != 0 {
		query = "?updated_after=" + since.String()
	}
	listed, err := rest.List[listedThread](ctx, a.client, threadsPath(repo, kind)+query)
	if rest.Is(err, rest.Forbidden) {
		return nil, nil // The project has switched the feature off.
	}
	if err != nil {
		return nil, err
	}
	listed = slices.DeleteFunc(listed, func(t listedThread) bool { return wants != nil && !wants(t.thread(kind)) })
	threads := forge.Map(listed, func(t listedThread) forge.Thread { return t.thread(kind) })
	// A size is only a convenience, so the changes are read even if it cannot be.
	if err := a.addSizes(ctx, repo, threads); rest.Halts(err) {
		return nil, err
	}
	var changes []forge.Change
	for i, thread := range threads {
		found, err := a.threadChanges(ctx, repo, listed[i], thread, since)
		if rest.UnlessMissing(err) != nil { // It may have been deleted since it was listed.
			return changes, err
		}
		changes = append(changes, found...)
	}
	return changes, nil
}

func (a *API) threadChanges(ctx context.Context, repo forge.Repo, listed listedThread, thread forge.Thread, since model.Time) ([]forge.Change, error) {
	notes, err := a.notes(ctx, repo, thread.Kind, thread.Number)
	if err != nil {
		return nil, err
	}
	if listed.MovedToID != 0 {
		return a.departure(ctx, repo, thread, notes)
	}
	arrival, err := a.arrival(ctx, repo, thread, notes, since)
	if err != nil {
		return nil, err
	}
	return append(arrival, listed.history(repo, thread, notes).Since(since)...), nil
}

func (a *API) notes(ctx context.Context, repo forge.Repo, kind model.ThreadKind, number int64) ([]listedNote, error) {
	return rest.List[listedNote](ctx, a.client, threadPath(repo, kind, number)+"/notes?sort=asc")
}
