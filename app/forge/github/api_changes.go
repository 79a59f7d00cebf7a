package github

import (
	"context"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// Changes implements forge.API.
func (a *API) Changes(ctx context.Context, repo forge.Repo, since model.Time, wants func(forge.Thread) bool) ([]forge.Change, error) {
	list := "/issues?state=all&since=" + since.String()
	if since == 0 {
		list = "/pulls?state=open"
	}
	listed, err := listAll[issue](ctx, a.client, repoPath(repo)+list)
	if err != nil {
		return nil, err
	}
	threads := forge.Map(listed, func(found issue) forge.Thread {
		thread := found.thread()
		if since == 0 { // Only the list of issues says which of its items are pull requests.
			thread.Kind = model.Pull
		}
		return thread
	})
	changes, err := forge.Histories(forge.Wanted(threads, wants), since, func(thread forge.Thread) (*forge.History, error) {
		if thread.Kind == model.Pull {
			return a.pullHistory(ctx, repo, thread.Number, since)
		}
		return a.issueHistory(ctx, repo, thread)
	})
	if err != nil || since == 0 {
		return changes, err
	}
	releases, err := a.releases(ctx, repo, since)
	return append(changes, releases...), unlessUnavailable(err)
}

// releases are listed by the date of their commit, and not that of their publishing. One that was
// published late is found as long as it is on the first page, or on one that follows a page with news.
func (a *API) releases(ctx context.Context, repo forge.Repo, since model.Time) ([]forge.Change, error) {
	published, err := listChanged(ctx, a.client.Remembering(), repoPath(repo)+"/releases?per_page=30", func(r release) bool {
		return !r.Draft && r.PublishedAt.Time >= since
	})
	slices.Reverse(published)
	return forge.Map(published, func(r release) forge.Change {
		return forge.Change{Action: forge.Opened, Repo: repo, Thread: r.thread(), Actor: r.Author.person()}
	}), err
}

// listChanged picks items from a list that has the newest first, and stops after a page that has none.
func listChanged[T any](ctx context.Context, client rest.Client, path string, isChanged func(T) bool) (changed []T, err error) {
	err = rest.Walk(ctx, client, path, func(page []T) bool {
		page = slices.DeleteFunc(page, func(item T) bool { return !isChanged(item) })
		changed = append(changed, page...)
		return len(page) > 0
	})
	return changed, err
}

// OtherChanges implements forge.API.
func (a *API) OtherChanges(ctx context.Context, repo forge.Repo, since model.Time) ([]forge.Change, error) {
	var changes []forge.Change
	for _, read := range []func() ([]forge.Change, error){
		func() ([]forge.Change, error) { return a.waitingDeployments(ctx, repo) },
		func() ([]forge.Change, error) { return a.discussions(ctx, repo, since) },
		func() ([]forge.Change, error) { return a.commitComments(ctx, repo, since) },
		func() ([]forge.Change, error) { return a.alerts(ctx, repo, dependabot, since) },
		func() ([]forge.Change, error) { return a.alerts(ctx, repo, codeScanning, since) },
		func() ([]forge.Change, error) { return a.alerts(ctx, repo, secretScanning, since) },
	} {
		found, err := read()
		if unlessUnavailable(err) != nil {
			return nil, err
		}
		changes = append(changes, found...)
	}
	return changes, nil
}

// unlessUnavailable is rest.UnlessUnavailable, and also drops the error
// of a call that an old Enterprise Server does not understand.
func unlessUnavailable(err error) error {
	if rest.Is(err, rest.Rejected) {
		return nil
	}
	return rest.UnlessUnavailable(err)
}
