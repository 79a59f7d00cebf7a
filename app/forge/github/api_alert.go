package github

import (
	"context"

	"belfry/app/forge"
	"belfry/app/model"
)

// alerts dates an opening by the alert's creation. An old alert is updated by every
// scan, and must not look new to a Belfry that was connected after it was raised.
func (a *API) alerts(ctx context.Context, repo forge.Repo, from scanner, since model.Time) ([]forge.Change, error) {
	path := repoPath(repo) + from.list + "sort=updated&direction=desc&per_page=100"
	updated, err := listChanged(ctx, a.client, path, func(found alert) bool { return found.changedAt() >= since })
	var changes []forge.Change
	for _, found := range updated {
		thread := from.thread(found)
		if thread.State == model.Open {
			changes = append(changes, forge.Change{Action: forge.Opened, Repo: repo, Thread: thread, At: thread.CreatedAt})
		}
		changes = append(changes, forge.Change{Action: forge.Seen, Repo: repo, Thread: thread})
	}
	return changes, err
}
