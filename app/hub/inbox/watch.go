package inbox

import (
	"context"
	"fmt"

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
		return model.Wrap(tx.SetWatch(ctx, repo.ID, user.ID, kinds), "set what user %d watches in repository %d", user.ID, repo.ID)
	})
}

// ResetWatch forgets someone's choice for a repository, so that their organization's watch applies again, or else the forge's.
func (s *Inboxes) ResetWatch(ctx context.Context, user model.User, slug string) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		repo, err := access.RepoFor(ctx, tx.Queries, user, slug, model.Read)
		if err != nil {
			return err
		}
		return model.Wrap(tx.DeleteWatch(ctx, repo.ID, user.ID), "forget what user %d watches in repository %d", user.ID, repo.ID)
	})
}

// RepoWatch is what someone watches in a repository, and where that choice comes from.
func (s *Inboxes) RepoWatch(ctx context.Context, user model.User, repo model.Repo) (w model.WatchedRepo, err error) {
	w.Repo = repo
	if w.Watched, err = s.Watching(ctx, user, repo.ID); err != nil {
		return w, err
	}
	if w.IsOwn, err = s.db.HasWatch(ctx, repo.ID, user.ID); err != nil {
		return w, fmt.Errorf("look for a choice of user %d in repository %d: %w", user.ID, repo.ID, err)
	}
	w.OrgWatched, err = db.OrZero(s.db.OrgWatchedKinds(ctx, repo.OrgID, user.ID))
	return w, model.Wrap(err, "read what user %d watches in organization %d", user.ID, repo.OrgID)
}

// Watching is the kinds of thread that someone watches in a repository, for whatever reason.
func (s *Inboxes) Watching(ctx context.Context, user model.User, repo model.RepoID) (model.ThreadKinds, error) {
	kinds, err := db.OrZero(s.db.WatchedKinds(ctx, repo, user.ID))
	return kinds, model.Wrap(err, "read what user %d watches in repository %d", user.ID, repo)
}

// WatchOrg sets what someone watches by default in an organization's repositories, including future
// ones. A choice made with Watch overrides it. With no kinds, the default is removed.
func (s *Inboxes) WatchOrg(ctx context.Context, user model.User, slug string, kinds model.ThreadKinds) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		org, err := access.OrgFor(ctx, tx.Queries, user, slug)
		if err != nil {
			return err
		}
		if kinds == 0 {
			return model.Wrap(tx.DeleteOrgWatch(ctx, org.ID, user.ID), "stop user %d watching organization %d", user.ID, org.ID)
		}
		return model.Wrap(tx.SetOrgWatch(ctx, org.ID, user.ID, kinds), "set what user %d watches in organization %d", user.ID, org.ID)
	})
}
