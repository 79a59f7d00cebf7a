package access

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// Repo finds a repository by its slug, for someone who holds at least the permission.
func (a *Access) Repo(ctx context.Context, user model.User, slug string, need model.Permission) (model.Repo, error) {
	return RepoFor(ctx, a.db.Queries, user, slug, need)
}

// Permission is what someone may do in a repository.
func (a *Access) Permission(ctx context.Context, user model.User, repo model.RepoID) (model.Permission, error) {
	return PermissionIn(ctx, a.db.Queries, user, repo)
}

// RepoFor is Access.Repo for use in a transaction.
func RepoFor(ctx context.Context, q *db.Queries, user model.User, slug string, need model.Permission) (model.Repo, error) {
	row, err := q.RepoBySlug(ctx, slug)
	if err != nil {
		return model.Repo{}, db.OrNotFound(err, "repository")
	}
	return model.Repo(row), Require(ctx, q, user, row.ID, need)
}

// PermissionIn is Access.Permission for use in a transaction.
func PermissionIn(ctx context.Context, q *db.Queries, user model.User, repo model.RepoID) (model.Permission, error) {
	held, err := db.OrZero(q.RepoPermission(ctx, repo, user.ID))
	return held, model.Wrap(err, "read the permission of user %d in repository %d", user.ID, repo)
}

// Require refuses someone who lacks a permission. Someone who may read the repository is told
// which permission they need. Anyone else is told that it was not found.
func Require(ctx context.Context, q *db.Queries, user model.User, repo model.RepoID, need model.Permission) error {
	held, err := PermissionIn(ctx, q, user, repo)
	if err != nil {
		return err
	}
	switch {
	case held >= need:
		return nil
	case held == model.NoAccess:
		return model.NotFound("repository")
	default:
		return model.Refuse(model.KindNotFound, "this needs %s permission on the repository", need)
	}
}

// AdministeredOrg finds an organization by its slug, for someone who administers it.
func (a *Access) AdministeredOrg(ctx context.Context, user model.User, slug string) (model.Org, error) {
	return AdministeredOrgFor(ctx, a.db.Queries, user, slug)
}

// Org finds an organization by its slug, for someone who may read any of it.
func (a *Access) Org(ctx context.Context, user model.User, slug string) (model.Org, error) {
	return OrgFor(ctx, a.db.Queries, user, slug)
}

// AdministeredOrgFor is Access.AdministeredOrg for use in a transaction.
func AdministeredOrgFor(ctx context.Context, q *db.Queries, user model.User, slug string) (model.Org, error) {
	return orgIfAllowed(ctx, q, user, slug, q.AdministersOrg)
}

// OrgFor is Access.Org for use in a transaction.
func OrgFor(ctx context.Context, q *db.Queries, user model.User, slug string) (model.Org, error) {
	return orgIfAllowed(ctx, q, user, slug, q.SeesOrg)
}

// orgCheck is the query AdministersOrg or SeesOrg.
type orgCheck func(context.Context, model.OrgID, model.UserID) (bool, error)

func orgIfAllowed(ctx context.Context, q *db.Queries, user model.User, slug string, allowed orgCheck) (model.Org, error) {
	row, err := q.OrgBySlug(ctx, slug)
	if err != nil {
		return model.Org{}, db.OrNotFound(err, "organization")
	}
	ok, err := allowed(ctx, row.ID, user.ID)
	if err != nil {
		return model.Org(row), fmt.Errorf("check the access of user %d to %s: %w", user.ID, row.Slug, err)
	}
	if !ok {
		return model.Org(row), model.NotFound("organization")
	}
	return model.Org(row), nil
}
