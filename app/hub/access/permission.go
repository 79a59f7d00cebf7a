package access

import (
	"context"

	"belfry/app/model"
	"belfry/db"
)

// Repo finds a repository by its slug, for someone who holds at least the permission.
func (s *Access) Repo(ctx context.Context, user model.User, slug string, need model.Permission) (model.Repo, error) {
	return RepoFor(ctx, s.db.Queries, user, slug, need)
}

// Permission is what someone may do in a repository.
func (s *Access) Permission(ctx context.Context, user model.User, repo model.RepoID) (model.Permission, error) {
	return PermissionIn(ctx, s.db.Queries, user, repo)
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
	return db.OrZero(q.RepoPermission(ctx, repo, user.ID))
}

// Require refuses someone who lacks a permission. A reader is told what is lacking.
func Require(ctx context.Context, q *db.Queries, user model.User, repo model.RepoID, need model.Permission) error {
	held, err := PermissionIn(ctx, q, user, repo)
	switch {
	case err != nil || held >= need:
		return err
	case held == model.NoAccess:
		return model.NotFound("repository")
	default:
		return model.Refuse(model.KindNotFound, "this needs %s permission on the repository", need)
	}
}

// AdministeredOrg finds an organization by its slug, for someone who administers it.
func (s *Access) AdministeredOrg(ctx context.Context, user model.User, slug string) (model.Org, error) {
	return AdministeredOrgFor(ctx, s.db.Queries, user, slug)
}

// Org finds an organization by its slug, for someone who may read any of it.
func (s *Access) Org(ctx context.Context, user model.User, slug string) (model.Org, error) {
	return OrgFor(ctx, s.db.Queries, user, slug)
}

// AdministeredOrgFor is Access.AdministeredOrg for use in a transaction.
func AdministeredOrgFor(ctx context.Context, q *db.Queries, user model.User, slug string) (model.Org, error) {
	return orgIf(ctx, q, user, slug, q.AdministersOrg)
}

// OrgFor is Access.Org for use in a transaction.
func OrgFor(ctx context.Context, q *db.Queries, user model.User, slug string) (model.Org, error) {
	return orgIf(ctx, q, user, slug, q.SeesOrg)
}

// orgTest is the query AdministersOrg or SeesOrg.
type orgTest func(context.Context, model.OrgID, model.UserID) (bool, error)

func orgIf(ctx context.Context, q *db.Queries, user model.User, slug string, allowed orgTest) (model.Org, error) {
	row, err := q.OrgBySlug(ctx, slug)
	if err != nil {
		return model.Org{}, db.OrNotFound(err, "organization")
	}
	ok, err := allowed(ctx, row.ID, user.ID)
	if err == nil && !ok {
		err = model.NotFound("organization")
	}
	return model.Org(row), err
}
