package github

import (
	"context"
	"net/http"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

type threadSubscription struct {
	Ignored bool `json:"ignored"`
}

// Mark implements forge.Inbox.
func (in inbox) Mark(ctx context.Context, n forge.Notification, mark model.Mark) (forge.Marked, error) {
	if n.ID == "" { // GitHub's inbox does not have it.
		return forge.Marked{}, nil
	}
	path := rest.Path("/notifications/threads/%s", n.ID)
	if mark == model.MarkedUnsubscribed || mark == model.MarkedSubscribed {
		// Deleting the subscription would not silence a thread in a watched repository.
		return in.mark(ctx, http.MethodPut, path+"/subscription", threadSubscription{Ignored: mark == model.MarkedUnsubscribed})
	}

	var current notification
	header, err := in.client.Do(ctx, http.MethodGet, path, nil, &current)
	if err != nil {
		return forge.Marked{}, err
	}
	now := model.At(rest.Date(header))
	if current.UpdatedAt.Time > n.UpdatedAt {
		return forge.Marked{HasNews: true, At: now}, nil
	}
	if mark == model.MarkedDone {
		// Enterprise Server has had this call since 3.13. Before that, read is the nearest thing.
		if marked, err := in.mark(ctx, http.MethodDelete, path, nil); !rest.Is(err, rest.Missing, rest.Inapplicable) {
			return marked, err
		}
	}
	if !current.Unread {
		return forge.Marked{At: now}, nil
	}
	return in.mark(ctx, http.MethodPatch, path, nil)
}

func (in inbox) mark(ctx context.Context, method, path string, body any) (forge.Marked, error) {
	header, err := in.client.Do(ctx, method, path, body, nil)
	if err != nil && !rest.Is(err, rest.Unchanged) {
		return forge.Marked{}, err
	}
	return forge.Marked{At: model.At(rest.Date(header))}, nil
}
