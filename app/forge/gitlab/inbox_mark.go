package gitlab

import (
	"context"
	"net/http"
	"slices"
	"strconv"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// Mark implements forge.Inbox. A to-do is either pending or done, so Read and Done do the same.
func (in *inbox) Mark(ctx context.Context, n forge.Notification, mark model.Mark) (forge.Marked, error) {
	switch mark {
	case model.MarkedUnsubscribed:
		return in.setSubscription(ctx, n, "/unsubscribe")
	case model.MarkedSubscribed:
		return in.setSubscription(ctx, n, "/subscribe")
	default:
		return in.finishTodos(ctx, n)
	}
}

// finishTodos marks as done the thread's to-dos up to the notification's own. Later ones stay pending, and so does the thread.
func (in *inbox) finishTodos(ctx context.Context, n forge.Notification) (forge.Marked, error) {
	id, isTodo := todoID(n)
	if !isTodo {
		return forge.Marked{}, nil
	}
	if n.Thread.Kind == model.Other { // Each of those has one to-do, so it cannot have news.
		return in.finishTodo(ctx, id)
	}
	pending, err := in.pendingAround(ctx, n, id)
	if err != nil {
		return forge.Marked{}, err
	}
	delete(in.pending, n.Repo.ID) // until it is known what is left
	var seen []int64
	marked := forge.Marked{At: pending.now}
	for _, t := range pending.items {
		switch {
		case keyOf(in.notification(t)) != keyOf(n):
		case t.ID > id || t.date() > n.UpdatedAt:
			marked.HasNews = true
		default:
			seen = append(seen, t.ID)
		}
	}
	slices.Sort(seen)
	for _, id := range slices.Compact(seen) {
		if marked, err = in.finishTodo(ctx, id); err != nil {
			return forge.Marked{}, err
		}
	}
	pending.items = slices.DeleteFunc(pending.items, func(t todo) bool { return slices.Contains(seen, t.ID) })
	in.pending[n.Repo.ID] = pending
	return marked, nil
}

// pendingAround reads a project's to-dos back to the opening of a thread, since GitLab cannot list those of one thread. What an
// earlier Mark has read will do if it has the to-do with this id: it can lack only later ones, and those are not to be marked.
func (in *inbox) pendingAround(ctx context.Context, n forge.Notification, id int64) (page[todo], error) {
	isOlder := func(t todo) bool { return t.date() < n.Thread.CreatedAt && t.ID < id }
	known := in.pending[n.Repo.ID]
	if slices.ContainsFunc(known.items, func(t todo) bool { return t.ID == id }) && (!known.hasNext || slices.ContainsFunc(known.items, isOlder)) {
		return known, nil
	}
	return readUntil(ctx, in.client, pendingTodos+rest.Path("&project_id=%d", n.Repo.ID), isOlder)
}

func todoID(n forge.Notification) (id int64, isTodo bool) {
	id, err := strconv.ParseInt(n.ID, 10, 64)
	return id, err == nil
}

func (in *inbox) finishTodo(ctx context.Context, id int64) (forge.Marked, error) {
	header, err := in.client.Do(ctx, http.MethodPost, rest.Path("/todos/%d/mark_as_done", id), nil, nil)
	return forge.Marked{At: clock(header)}, rest.UnlessMissing(err) // It is deleted with its comment.
}

// setSubscription does nothing for the kinds of thread to which GitLab's API has no subscriptions.
func (in *inbox) setSubscription(ctx context.Context, n forge.Notification, route string) (forge.Marked, error) {
	if !isIssueOrPull(n.Thread) {
		return forge.Marked{}, nil
	}
	header, err := in.client.Do(ctx, http.MethodPost, threadPath(n.Repo, n.Thread.Kind, n.Thread.Number)+route, nil, nil)
	if err != nil && !rest.Is(err, rest.Unchanged) { // 304 says that it is already so.
		return forge.Marked{}, err
	}
	return forge.Marked{At: clock(header)}, nil
}
