package web

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"belfry/app/hub/local"
	"belfry/app/input"
	"belfry/app/model"
)

func (s *Server) repoAPIRoutes(r routes) {
	r.api.POST("/orgs", s.apiCreateOrg)
	org := r.api.under("/orgs/:org")
	org.PUT("/teams/:team/members/:login", func(r *request) error {
		return r.done(s.hub.AddTeamMember(r.ctx, r.user(), r.membership()))
	})
	org.DELETE("/teams/:team/members/:login", func(r *request) error {
		return r.done(s.hub.RemoveTeamMember(r.ctx, r.user(), r.membership()))
	})
	org.POST("/repos", s.apiCreateRepo)
	org.PUT("/subscription", s.apiWatchOrg)
	org.DELETE("/subscription", func(r *request) error { return r.done(s.hub.WatchOrg(r.ctx, r.user(), r.param("org"), 0)) })

	r.api.GET("/repos", s.apiListRepos)
	repo := r.api.under("/repos/:owner/:repo")
	repo.GET("", s.apiGetRepo)
	repo.DELETE("", func(r *request) error { return r.done(s.hub.DeleteRepo(r.ctx, r.user(), r.slug())) })
	repo.PUT("/collaborators/:login", s.apiSetCollaborator)
	repo.DELETE("/collaborators/:login", func(r *request) error {
		return r.done(s.hub.SetCollaborator(r.ctx, r.user(), r.slug(), r.param("login"), model.NoAccess))
	})
	repo.PUT("/subscription", s.apiWatch)
	repo.DELETE("/subscription", func(r *request) error { return r.done(s.hub.Watch(r.ctx, r.user(), r.slug(), 0)) })
}

func (r *request) membership() local.Membership {
	return local.Membership{Org: r.param("org"), Team: r.param("team"), Login: r.param("login")}
}

type orgJSON struct {
	ID    model.OrgID `json:"id"`
	Login string      `json:"login"`
}

func (s *Server) apiCreateOrg(r *request) error {
	var in struct {
		Login string `json:"login"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	org, err := s.hub.CreateOrg(r.ctx, r.user(), in.Login)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, orgJSON{ID: org.ID, Login: org.Slug})
}

type repoJSON struct {
	ID       model.RepoID `json:"id"`
	Owner    string       `json:"owner"`
	OwnerID  model.OrgID  `json:"owner_id"`
	Name     string       `json:"name"`
	FullName string       `json:"full_name"`
	Private  bool         `json:"private"`
	URL      string       `json:"url"`
	ForgeURL *string      `json:"forge_url"`
}

func repoOf(repo model.Repo) repoJSON {
	owner, name, _ := strings.Cut(repo.Slug, "/")
	return repoJSON{
		ID: repo.ID, Owner: owner, OwnerID: repo.OrgID, Name: name, FullName: repo.Slug,
		Private: repo.IsPrivate, URL: repo.Path(), ForgeURL: orNull(repo.ForgeURL),
	}
}

func (s *Server) apiCreateRepo(r *request) error {
	var in struct {
		Name    string `json:"name"`
		Private bool   `json:"private"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	repo, err := s.hub.CreateRepo(r.ctx, r.user(), r.param("org"), in.Name, in.Private)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, repoOf(repo))
}

func (s *Server) apiListRepos(r *request) error {
	paging, err := r.paging()
	if err != nil {
		return err
	}
	page, err := s.hub.Repos(r.ctx, r.user(), paging)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, listOf(page, repoOf))
}

func (s *Server) apiGetRepo(r *request) error {
	repo, err := s.hub.Repo(r.ctx, r.user(), r.slug(), model.Read)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, repoOf(repo))
}

func parsePermission(text string) (model.Permission, error) {
	names := []string{model.Read.String(), model.Write.String(), model.Admin.String()}
	name, err := input.Choose("permission", text, names...)
	return model.Read + model.Permission(slices.Index(names, name)), err
}

func (s *Server) apiSetCollaborator(r *request) error {
	var in struct {
		Permission string `json:"permission"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	permission, err := parsePermission(cmp.Or(in.Permission, model.Write.String()))
	if err != nil {
		return err
	}
	return r.done(s.hub.SetCollaborator(r.ctx, r.user(), r.slug(), r.param("login"), permission))
}

var kindsByName = map[string]model.ThreadKind{"issues": model.Issue, "pulls": model.Pull, "releases": model.Release}

// parseKinds reads a list of issues, pulls and releases.
func parseKinds(names []string) (model.ThreadKinds, error) {
	var kinds model.ThreadKinds
	for _, name := range names {
		name, err := input.Choose("only", name, "issues", "pulls", "releases")
		if err != nil {
			return 0, err
		}
		kinds |= model.ThreadKinds(kindsByName[name])
	}
	return kinds, nil
}

// watchedKinds reads the body of a watch, which without "only" covers everything.
func (r *request) watchedKinds() (model.ThreadKinds, error) {
	var in struct {
		Only []string `json:"only"`
	}
	if err := r.decode(&in); err != nil || len(in.Only) == 0 {
		return model.AllKinds, err
	}
	return parseKinds(in.Only)
}

func (s *Server) apiWatch(r *request) error {
	kinds, err := r.watchedKinds()
	if err != nil {
		return err
	}
	return r.done(s.hub.Watch(r.ctx, r.user(), r.slug(), kinds))
}

func (s *Server) apiWatchOrg(r *request) error {
	kinds, err := r.watchedKinds()
	if err != nil {
		return err
	}
	return r.done(s.hub.WatchOrg(r.ctx, r.user(), r.param("org"), kinds))
}
