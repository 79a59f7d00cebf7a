package conversation

import (
	"context"
	"slices"

	"belfry/app/forge"
	"belfry/app/model"
)

// history is a thread as its forge has it now.
type history struct {
	repo    forge.Repo
	thread  forge.Thread
	changes []forge.Change
}

// readHistory finds the repository by its id, since another may have taken the name that Belfry has stored.
func (v *visit) readHistory(ctx context.Context) (h history, err error) {
	from, stored := v.correspondent(), v.thread
	if h.repo, err = from.Repo(ctx, stored.Repo.ForgeID); err != nil {
		return h, v.explain(err)
	}
	h.thread = forge.Thread{Kind: stored.Kind, Number: stored.Number, URL: stored.ForgeURL, HeadSHA: stored.HeadSHA}
	if h.changes, err = from.History(ctx, forge.Notification{Repo: h.repo, Thread: h.thread}, 0); err != nil {
		return h, v.explain(err)
	}
	if slices.ContainsFunc(h.changes, func(c forge.Change) bool { return c.Action == forge.Moved }) {
		return h, model.Refuse(model.KindInvalid, "%s has moved to another repository", stored.Ref)
	}
	if len(h.changes) > 0 {
		h.thread = h.changes[len(h.changes)-1].Thread
	}
	return h, nil
}
