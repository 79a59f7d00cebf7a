package ingest

import (
	"context"
	"fmt"

	"belfry/app/forge"
	"belfry/app/hub/activity"
	"belfry/app/model"
	"belfry/db"
)

// ApplyForOwner is Apply for a change that someone's own token brought. What it creates is personal,
// it changes no repository or organization that the team has, and it tells only the owner.
func (in *Ingester) ApplyForOwner(ctx context.Context, tx *db.Tx, connection model.Connection, change forge.Change, owner activity.Owner) ([]Announced, error) {
	return in.apply(NewPersonalResolver(ctx, tx, connection), change, tx.Now, func(a *activity.Action) { a.Owner = &owner })
}

// NewPersonalResolver is NewResolver for what someone's own token brought.
func NewPersonalResolver(ctx context.Context, tx *db.Tx, connection model.Connection) Resolver {
	r := NewResolver(ctx, tx, connection)
	r.isPersonal = true
	return r
}

// shareOrg, shareRepo and shareThread record that the team has brought what only people's own tokens had.

func (r Resolver) shareOrg(org *db.Org) error {
	if r.isPersonal || !org.IsPersonal {
		return nil
	}
	org.IsPersonal = false
	return model.Wrap(r.tx.ShareOrg(r.ctx, org.ID), "share the organization %s", org.Slug)
}

func (r Resolver) shareRepo(repo *model.Repo) error {
	if r.isPersonal || !repo.IsPersonal {
		return nil
	}
	if err := r.tx.ShareOrg(r.ctx, repo.OrgID); err != nil {
		return fmt.Errorf("share the owner of %s: %w", repo.Slug, err)
	}
	repo.IsPersonal = false
	return model.Wrap(r.tx.ShareRepo(r.ctx, repo.ID), "share the repository %s", repo.Slug)
}

func (r Resolver) shareThread(thread *model.Thread) error {
	if r.isPersonal || !thread.IsPersonal {
		return nil
	}
	thread.IsPersonal = false
	return model.Wrap(r.tx.ShareThread(r.ctx, thread.ID), "share thread %d", thread.ID)
}
