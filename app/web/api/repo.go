package api

import (
	"cmp"
	"net/http"
	"strings"

	"belfry/app/hub/access"
	"belfry/app/hub/browse"
	"belfry/app/hub/inbox"
	"belfry/app/hub/local"
	"belfry/app/input"
	"belfry/app/model"
)

// repoHandlers serve organizations, repositories and watches.
type repoHandlers struct {
	access  *access.Access
	inboxes *inbox.Inboxes
	local   *local.Local
	catalog *browse.Catalog
}

func (h repoHandlers) addRoutes(r routes) {
	r.callers.POST("/orgs", h.createOrg)
	org := r.callers.Under("/orgs/:org")
	org.PUT("/teams/:team/members/:login", func(r *request) error {
		return r.done(h.local.AddTeamMember(r.Ctx, r.User(), r.membership()))
	})
	org.DELETE("/teams/:team/members/:login", func(r *request) error {
		return r.done(h.local.RemoveTeamMember(r.Ctx, r.User(), r.membership()))
	})
	org.POST("/repos", h.createRepo)
	org.PUT("/subscription", h.watchOrg)
	org.DELETE("/subscription", func(r *request) error { return r.done(h.inboxes.WatchOrg(r.Ctx, r.User(), r.Param("org"), 0)) })

	r.callers.GET("/repos", h.listRepos)
	repo := r.callers.Under("/repos/:owner/:repo")
	repo.GET("", h.getRepo)
	repo.PATCH("", h.editRepo)
	repo.DELETE("", func(r *request) error { return r.done(h.local.DeleteRepo(r.Ctx, r.User(), r.Slug())) })
	repo.PUT("/collaborators/:login", h.setCollaborator)
	repo.DELETE("/collaborators/:login", func(r *request) error {
		return r.done(h.local.SetCollaborator(r.Ctx, r.User(), r.Slug(), r.Param("login"), model.NoAccess))
	})
	repo.PUT("/subscription", h.watchRepo)
	repo.DELETE("/subscription", func(r *request) error { return r.done(h.inboxes.Watch(r.Ctx, r.User(), r.Slug(), 0)) })
	repo.DELETE("/subscription/override", func(r *request) error { return r.done(h.inboxes.ResetWatch(r.Ctx, r.User(), r.Slug())) })
}

func (r *request) membership() local.Membership {
	return local.Membership{Org: r.Param("org"), Team: r.Param("team"), Login: r.Param("login")}
}

type orgJSON struct {
	ID    model.OrgID `json:"id"`
	Login string      `json:"login"`
}

func (h repoHandlers) createOrg(r *request) error {
	var in struct {
		Login string `json:"login"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	org, err := h.local.CreateOrg(r.Ctx, r.User(), in.Login)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, orgJSON{ID: org.ID, Login: org.Slug})
}

type repoJSON struct {
	ID            model.RepoID `json:"id"`
	Owner         string       `json:"owner"`
	OwnerID       model.OrgID  `json:"owner_id"`
	Name          string       `json:"name"`
	FullName      string       `json:"full_name"`
	Private       bool         `json:"private"`
	URL           string       `json:"url"`
	ForgeURL      *string      `json:"forge_url"`
	DefaultBranch *string      `json:"default_branch"`
}

func repoOf(repo model.Repo) repoJSON {
	owner, name, _ := strings.Cut(repo.Slug, "/")
	return repoJSON{
		ID: repo.ID, Owner: owner, OwnerID: repo.OrgID, Name: name, FullName: repo.Slug,
		Private: repo.IsPrivate, URL: repo.Path(), ForgeURL: orNull(repo.ForgeURL), DefaultBranch: orNull(repo.DefaultBranch),
	}
}

func (h repoHandlers) createRepo(r *request) error {
	var in struct {
		Name    string `json:"name"`
		Private bool   `json:"private"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	repo, err := h.local.CreateRepo(r.Ctx, r.User(), r.Param("org"), in.Name, in.Private)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, repoOf(repo))
}

func (h repoHandlers) listRepos(r *request) error {
	paging, err := r.Paging()
	if err != nil {
		return err
	}
	page, err := h.catalog.Repos(r.Ctx, r.User(), paging)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, listOf(page, repoOf))
}

func (h repoHandlers) getRepo(r *request) error {
	repo, err := h.access.Repo(r.Ctx, r.User(), r.Slug(), model.Read)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, repoOf(repo))
}

func (h repoHandlers) editRepo(r *request) error {
	var in struct {
		DefaultBranch *string `json:"default_branch"`
	}
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	repo, err := h.local.EditRepo(r.Ctx, r.User(), r.Slug(), local.RepoEdit(in))
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, repoOf(repo))
}

func (h repoHandlers) setCollaborator(r *request) error {
	var in struct {
		Permission string `json:"permission"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	permission, err := input.ParsePermission(cmp.Or(in.Permission, model.Write.String()))
	if err != nil {
		return err
	}
	return r.done(h.local.SetCollaborator(r.Ctx, r.User(), r.Slug(), r.Param("login"), permission))
}

// watchedKinds reads the body of a watch, which without "only" covers everything.
func (r *request) watchedKinds() (model.ThreadKinds, error) {
	var in struct {
		Only []string `json:"only"`
	}
	if err := r.decode(&in); err != nil {
		return 0, err
	}
	if len(in.Only) == 0 {
		return model.WatchableKinds, nil
	}
	return input.ParseKinds(in.Only)
}

func (h repoHandlers) watchRepo(r *request) error {
	kinds, err := r.watchedKinds()
	if err != nil {
		return err
	}
	return r.done(h.inboxes.Watch(r.Ctx, r.User(), r.Slug(), kinds))
}

func (h repoHandlers) watchOrg(r *request) error {
	kinds, err := r.watchedKinds()
	if err != nil {
		return err
	}
	return r.done(h.inboxes.WatchOrg(r.Ctx, r.User(), r.Param("org"), kinds))
}
