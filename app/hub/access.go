package hub

import (
	"cmp"
	"context"

	"belfry/app/model"
	"belfry/db"
)

// The rules of access are the views in the migrations. What someone may not
// see answers exactly as what does not exist.

// Repo finds a repository by its slug, for someone who holds at least the permission.
func (h *Hub) Repo(ctx context.Context, user model.User, slug string, need model.Permission) (model.Repo, error) {
	return repoFor(ctx, h.db.Queries, user, slug, need)
}

// Permission is what someone may do in a repository.
func (h *Hub) Permission(ctx context.Context, user model.User, repo model.RepoID) (model.Permission, error) {
	return permissionIn(ctx, h.db.Queries, user, repo)
}

func repoFor(ctx context.Context, q *db.Queries, user model.User, slug string, need model.Permission) (model.Repo, error) {
	row, err := q.RepoBySlug(ctx, slug)
	if err != nil {
		return model.Repo{}, orNotFound(err, "repository")
	}
	return model.Repo(row), require(ctx, q, user, row.ID, need)
}

func permissionIn(ctx context.Context, q *db.Queries, user model.User, repo model.RepoID) (model.Permission, error) {
	return db.OrZero(q.RepoPermission(ctx, repo, user.ID))
}

// require refuses someone who lacks a permission. A reader is told what is lacking.
func require(ctx context.Context, q *db.Queries, user model.User, repo model.RepoID, need model.Permission) error {
	held, err := permissionIn(ctx, q, user, repo)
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
func (h *Hub) AdministeredOrg(ctx context.Context, user model.User, slug string) (model.Org, error) {
	return orgFor(ctx, h.db.Queries, user, slug, h.db.AdministersOrg)
}

// Org finds an organization by its slug, for someone who may read any of it.
func (h *Hub) Org(ctx context.Context, user model.User, slug string) (model.Org, error) {
	return orgFor(ctx, h.db.Queries, user, slug, h.db.SeesOrg)
}

// orgTest is the query AdministersOrg or SeesOrg.
type orgTest func(context.Context, model.OrgID, model.UserID) (bool, error)

func orgFor(ctx context.Context, q *db.Queries, user model.User, slug string, allowed orgTest) (model.Org, error) {
	row, err := q.OrgBySlug(ctx, slug)
	if err != nil {
		return model.Org{}, orNotFound(err, "organization")
	}
	ok, err := allowed(ctx, row.ID, user.ID)
	if err == nil && !ok {
		err = model.NotFound("organization")
	}
	return model.Org(row), err
}

// ThreadRef names a thread as an address does.
type ThreadRef struct {
	Repo   string // the slug
	Kind   model.ThreadKind
	Number int64
}

// Thread finds a thread for someone who may read it. As on GitHub, an issue's
// address also leads to the pull request with that number.
func (h *Hub) Thread(ctx context.Context, user model.User, ref ThreadRef) (model.Thread, error) {
	return threadAt(ctx, h.db.Queries, user, ref)
}

// ThreadByID is Thread by id.
func (h *Hub) ThreadByID(ctx context.Context, user model.User, id model.ThreadID) (model.Thread, error) {
	return threadFor(ctx, h.db.Queries, user, id)
}

func threadAt(ctx context.Context, q *db.Queries, user model.User, ref ThreadRef) (model.Thread, error) {
	repo, err := q.RepoBySlug(ctx, ref.Repo)
	if err != nil {
		return model.Thread{}, orNotFound(err, "thread")
	}
	row, err := q.ThreadByNumber(ctx, repo.ID, ref.Kind, ref.Number)
	if db.Missing(err) && ref.Kind == model.Issue {
		row, err = q.ThreadByNumber(ctx, repo.ID, model.Pull, ref.Number)
	}
	if err != nil {
		return model.Thread{}, orNotFound(err, "thread")
	}
	return ifReadable(ctx, q, user, row.Model(model.Repo(repo)))
}

func threadFor(ctx context.Context, q *db.Queries, user model.User, id model.ThreadID) (model.Thread, error) {
	thread, err := q.Thread(ctx, id)
	if err != nil {
		return model.Thread{}, orNotFound(err, "thread")
	}
	return ifReadable(ctx, q, user, thread)
}

// ifReadable keeps a thread from those who may not read it, and a draft release from all but writers.
func ifReadable(ctx context.Context, q *db.Queries, user model.User, thread model.Thread) (model.Thread, error) {
	ok, err := q.ReadsThread(ctx, thread.ID, user.ID)
	if ok && thread.Kind == model.Release && thread.IsDraft {
		var held model.Permission
		held, err = permissionIn(ctx, q, user, thread.Repo.ID)
		ok = held >= model.Write
	}
	if err != nil || !ok {
		return model.Thread{}, cmp.Or(err, model.NotFound("thread"))
	}
	return thread, nil
}

// onlyLocal refuses to change what a forge is the source of.
func onlyLocal(connection model.ConnectionID, name string) error {
	if connection != 0 {
		return model.Refuse(model.KindInvalid, "%s lives on a connected forge: make this change there", name)
	}
	return nil
}
