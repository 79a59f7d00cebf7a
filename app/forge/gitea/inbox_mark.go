package gitea

import (
	"context"
	"net/http"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// Mark implements forge.Inbox. Gitea has no Done, so that is the same as Read.
func (in inbox) Mark(ctx context.Context, n forge.Notification, mark model.Mark) (forge.Marked, error) {
	switch mark {
	case model.MarkedSubscribed:
		return in.setSubscription(ctx, n, http.MethodPut)
	case model.MarkedUnsubscribed:
		return in.setSubscription(ctx, n, http.MethodDelete)
	default:
		return in.markRead(ctx, n)
	}
}

func threadPath(id string) string { return rest.Path("/notifications/threads/%s", id) }

func markedAt(header http.Header) forge.Marked { return forge.Marked{At: model.At(rest.Date(header))} }

func (in inbox) markRead(ctx context.Context, n forge.Notification) (forge.Marked, error) {
	if n.ID == "" {
		return forge.Marked{}, nil
	}
	var current notification
	header, err := in.client.Do(ctx, http.MethodGet, threadPath(n.ID), nil, &current)
	switch {
	case err != nil:
		return forge.Marked{}, err
	case !current.IsUnread: // Marking it would move its date, or unpin it.
		return markedAt(header), nil
	case current.UpdatedAt.Time > n.UpdatedAt:
		return forge.Marked{HasNews: true}, nil
	}
	var marked notification
	header, err = in.client.Do(ctx, http.MethodPatch, threadPath(n.ID)+"?to-status=read", nil, &marked)
	if err != nil || marked.Subject.isAsIn(current.Subject) {
		return markedAt(header), err
	}
	// The mark takes no condition, and news came between the two requests.
	_, err = in.client.Do(ctx, http.MethodPatch, threadPath(n.ID)+"?to-status=unread", nil, nil)
	return forge.Marked{HasNews: true}, err
}

// setSubscription needs the scope write:issue. It succeeds too if the subscription is already as asked.
func (in inbox) setSubscription(ctx context.Context, n forge.Notification, method string) (forge.Marked, error) {
	if n.Thread.Kind != model.Issue && n.Thread.Kind != model.Pull {
		return forge.Marked{}, nil
	}
	// The path takes a login, which may have changed since the token was checked.
	me, err := rest.Get[user](ctx, in.client, "/user")
	if err != nil {
		return forge.Marked{}, err
	}
	header, err := in.client.Do(ctx, method, issuePath(n.Repo, n.Thread.Number)+rest.Path("/subscriptions/%s", me.Login), nil, nil)
	return markedAt(header), err
}
