package local

import (
	"context"
	"fmt"

	"belfry/app/hub/access"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// CreateRepo makes a local repository. Every account may read one that is not private.
func (l *Local) CreateRepo(ctx context.Context, user model.User, orgSlug, name string, private bool) (model.Repo, error) {
	return db.Writing(ctx, l.db, func(tx *db.Tx) (model.Repo, error) {
		org, err := localOrgFor(ctx, tx, user, orgSlug)
		if err != nil {
			return model.Repo{}, err
		}
		name, err := input.ParseName("name", name)
		if err != nil {
			return model.Repo{}, err
		}
		slug := org.Slug + "/" + name
		if _, err := tx.RepoBySlug(ctx, slug); !db.Missing(err) {
			return model.Repo{}, db.OrTaken(err, "name", name)
		}
		repo := db.InsertRepoParams{OrgID: org.ID, Slug: slug, FullName: slug, IsPrivate: private, DefaultBranch: "main"}
		if !private {
			repo.PublicKinds = model.AccessKinds
		}
		row, err := tx.InsertRepo(ctx, repo)
		return model.Repo(row), model.Wrap(err, "create the repository %s", slug)
	})
}

// DeleteRepo deletes a repository with its threads, and their comments, events and notifications.
func (l *Local) DeleteRepo(ctx context.Context, user model.User, slug string) error {
	return l.db.Write(ctx, func(tx *db.Tx) error {
		repo, err := localRepoFor(ctx, tx, user, slug, model.Admin)
		if err != nil {
			return err
		}
		return model.Wrap(tx.DeleteRepo(ctx, repo.ID), "delete the repository %s", repo.Slug)
	})
}

// SetCollaborator gives someone a permission in a local repository. NoAccess removes them.
func (l *Local) SetCollaborator(ctx context.Context, user model.User, slug, login string, permission model.Permission) error {
	return l.db.Write(ctx, func(tx *db.Tx) error {
		repo, err := localRepoFor(ctx, tx, user, slug, model.Admin)
		if err != nil {
			return err
		}
		collaborator, err := access.UserNamed(ctx, tx.Queries, login)
		if err != nil {
			return err
		}
		person := collaborator.Person().ID
		if permission == model.NoAccess {
			return model.Wrap(tx.DeleteGrant(ctx, repo.ID, person), "remove collaborator %d from %s", person, repo.Slug)
		}
		err = tx.SetGrant(ctx, db.SetGrantParams{RepoID: repo.ID, PersonID: person, Permission: permission, Kinds: model.AccessKinds})
		return model.Wrap(err, "give person %d %s permission in %s", person, permission, repo.Slug)
	})
}

// localRepoFor finds a local repository for someone who holds at least the permission.
func localRepoFor(ctx context.Context, tx *db.Tx, user model.User, slug string, need model.Permission) (model.Repo, error) {
	repo, err := access.RepoFor(ctx, tx.Queries, user, slug, need)
	if err != nil {
		return repo, err
	}
	return repo, onlyLocal(repo.ConnectionID, repo.FullName)
}

// Collaborators lists who was given a permission in a repository, to someone who administers it.
func (l *Local) Collaborators(ctx context.Context, user model.User, slug string) (model.Repo, []model.Collaborator, error) {
	repo, err := l.access.Repo(ctx, user, slug, model.Admin)
	if err != nil {
		return repo, nil, err
	}
	rows, err := l.db.CollaboratorsOf(ctx, repo.ID)
	if err != nil {
		return repo, nil, fmt.Errorf("list the collaborators of %s: %w", repo.Slug, err)
	}
	return repo, model.Map(rows, func(r db.CollaboratorsOfRow) model.Collaborator { return model.Collaborator(r) }), nil
}

// SetRepoPrivate closes a local repository to all but its collaborators, or opens it to every account.
func (l *Local) SetRepoPrivate(ctx context.Context, user model.User, slug string, private bool) error {
	return l.db.Write(ctx, func(tx *db.Tx) error {
		repo, err := localRepoFor(ctx, tx, user, slug, model.Admin)
		if err != nil {
			return err
		}
		public := model.AccessKinds
		if private {
			public = 0
		}
		return model.Wrap(tx.SetLocalVisibility(ctx, private, public, repo.ID), "change the visibility of %s", repo.Slug)
	})
}
