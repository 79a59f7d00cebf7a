package inbox

import (
	"context"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/db"
)

// Watch subscribes someone to some kinds of thread in a repository. With no
// kinds they stop watching, whatever their organization's watch or the forge says.
func (s *Inboxes) Watch(ctx context.Context, user model.User, slug string, kinds model.ThreadKinds) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		repo, err := access.RepoFor(ctx, tx.Queries, user, slug, model.Read)
		if err != nil {
			return err
		}
		return tx.SetWatch(ctx, repo.ID, user.ID, kinds)
	})
}

// Watching is the kinds of thread that someone watches in a repository, for whatever reason.
func (s *Inboxes) Watching(ctx context.Context, user model.User, repo model.RepoID) (model.ThreadKinds, error) {
	return db.OrZero(s.db.WatchedKinds(ctx, repo, user.ID))
}

// WatchOrg is Watch for each repository of an organization, present and to
// come, about which the person has made no choice. With no kinds it ends that.
func (s *Inboxes) WatchOrg(ctx context.Context, user model.User, slug string, kinds model.ThreadKinds) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		org, err := access.OrgFor(ctx, tx.Queries, user, slug)
		if err != nil {
			return err
		}
		if kinds == 0 {
			return tx.DeleteOrgWatch(ctx, org.ID, user.ID)
		}
		return tx.SetOrgWatch(ctx, org.ID, user.ID, kinds)
	})
}
