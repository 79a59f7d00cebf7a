package web

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/views"
)

func (s *Server) repoPageRoutes(r routes) {
	r.pages.GET("/repos", s.showRepoDirectory)
	r.pages.POST("/orgs/:org/subscription", s.watchOrg)

	repo := r.repoPages()
	repo.GET("", s.showRepo(0))
	repo.POST("/subscription", s.watchRepo)
	for name, kind := range kindsByName {
		repo.GET("/"+name, s.showRepo(kind))
		repo.GET("/"+name+"/new", func(r *request) error { return s.drawNewThread(r, kind, nil) })
		repo.POST("/"+name, s.createThread(kind))
	}
}

// repoPages is the group under /:owner/:repo. That pattern also catches every
// mistyped address of Belfry's own, which must not be sent to sign in.
func (r routes) repoPages() group {
	g := r.pages.under("/:owner/:repo")
	g.checks = append([]handler{func(r *request) error {
		if slices.Contains(input.ReservedWords, r.param("owner")) {
			return echo.ErrNotFound
		}
		return nil
	}}, g.checks...)
	return g
}

func (s *Server) showRepoDirectory(r *request) error {
	filter := model.RepoFilter{Search: r.QueryParam("q"), Watched: r.QueryParam("show") == "watched", After: r.QueryParam("after")}
	directory, err := s.hub.RepoDirectory(r.ctx, r.user(), filter)
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.RepoDirectory(r.chrome("Repositories", "repos"), filter, directory))
}

// showRepo lists the threads of one kind, or with none of all.
func (s *Server) showRepo(kind model.ThreadKind) handler {
	return func(r *request) (err error) {
		page := views.RepoPage{Kind: kind, Address: r.Request().URL.RequestURI(), IsPaged: r.QueryParam("cursor") != ""}
		if page.RepoOverview, err = s.hub.RepoOverview(r.ctx, r.user(), r.slug()); err != nil {
			return err
		}
		if page.State, err = input.Choose("state", cmp.Or(r.QueryParam("state"), "open"), model.Open, model.Closed); err != nil {
			return err
		}
		paging, err := r.paging()
		if err != nil {
			return err
		}
		if page.Threads, err = s.hub.RepoThreads(r.ctx, r.user(), page.RepoOverview, page.Filter(), paging); err != nil {
			return err
		}
		if page.Mutes, err = s.hub.Mutes(r.ctx, r.user()); err != nil {
			return err
		}
		return r.render(http.StatusOK, views.Repo(r.chrome(page.Repo.FullName, "repos"), page))
	}
}

// chosenKinds reads the watch menu: all, none, or the kinds that are ticked.
func (r *request) chosenKinds() (model.ThreadKinds, error) {
	choice, err := input.Choose("watch", r.FormValue("watch"), "all", "none", "only")
	switch choice {
	case "all":
		return model.AllKinds, nil
	case "only":
		return parseKinds(r.Request().Form["only"])
	default:
		return 0, err
	}
}

func (s *Server) watchRepo(r *request) error {
	kinds, err := r.chosenKinds()
	if err != nil {
		return err
	}
	if err := s.hub.Watch(r.ctx, r.user(), r.slug(), kinds); err != nil {
		return err
	}
	return r.back("/repos")
}

func (s *Server) watchOrg(r *request) error {
	kinds, err := r.chosenKinds()
	if err != nil {
		return err
	}
	if err := s.hub.WatchOrg(r.ctx, r.user(), r.param("org"), kinds); err != nil {
		return err
	}
	return r.back("/repos")
}
