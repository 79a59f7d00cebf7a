package gitlab

import (
	"context"
	"net/http"
	"strconv"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// Mark implements forge.Inbox. A to-do is either pending or done, so Read and Done do the same.
func (in *Inbox) Mark(ctx context.Context, n forge.Notification, mark model.Mark) (forge.Marked, error) {
	switch mark {
	case model.MarkedUnsubscribed:
		return in.setSubscription(ctx, n, "/unsubscribe")
	case model.MarkedSubscribed:
		return in.setSubscription(ctx, n, "/subscribe")
	default:
		return in.finishTodos(ctx, n)
	}
}

// finishTodos marks as done the thread's to-dos up to the notification's own, and leaves the later ones.
func (in *Inbox) finishTodos(ctx context.Context, n forge.Notification) (forge.Marked, error) {
	id, isTodo := todoID(n)
	if !isTodo {
		return forge.Marked{}, nil
	}
	if n.Thread.Kind == model.Other { // Each of those has one to-do, so it cannot have news.
		return in.finishTodo(ctx, id)
	}
	pending, err := readAll[todo](ctx, in.api.client, pendingTodos+rest.Path("&project_id=%d", n.Repo.ID))
	if err != nil {
		return forge.Marked{}, err
	}
	marked, hasFinishedAny := forge.Marked{At: pending.now}, false
	for _, t := range pending.items {
		switch {
		case keyOf(in.notification(t)) != keyOf(n):
		case t.date() > n.UpdatedAt || t.date() == n.UpdatedAt && t.ID > id:
			marked.HasNews = !hasFinishedAny
		default:
			if marked, err = in.finishTodo(ctx, t.ID); err != nil {
				return forge.Marked{}, err
			}
			hasFinishedAny = true
		}
	}
	return marked, nil
}

func todoID(n forge.Notification) (id int64, isTodo bool) {
	id, err := strconv.ParseInt(n.ID, 10, 64)
	return id, err == nil
}

func (in *Inbox) finishTodo(ctx context.Context, id int64) (forge.Marked, error) {
	header, err := in.api.client.Do(ctx, http.MethodPost, rest.Path("/todos/%d/mark_as_done", id), nil, nil)
	return forge.Marked{At: clock(header)}, rest.UnlessMissing(err) // It is deleted with its comment.
}

// setSubscription does nothing for the kinds of thread to which GitLab's API has no subscriptions.
func (in *Inbox) setSubscription(ctx context.Context, n forge.Notification, route string) (forge.Marked, error) {
	if !isIssueOrPull(n.Thread) {
		return forge.Marked{}, nil
	}
	header, err := in.api.client.Do(ctx, http.MethodPost, threadPath(n.Repo, n.Thread.Kind, n.Thread.Number)+route, nil, nil)
	if err != nil && !rest.Is(err, rest.Unchanged) { // 304 says that it is already so.
		return forge.Marked{}, err
	}
	return forge.Marked{At: clock(header)}, nil
}
