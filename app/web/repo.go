package web

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"belfry/app/hub/access"
	"belfry/app/hub/browse"
	"belfry/app/hub/inbox"
	"belfry/app/hub/local"
	"belfry/app/hub/notify"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/views"
)

// repoPages list repositories and their threads, and open new threads.
type repoPages struct {
	access   *access.Access
	notifier *notify.Notifier
	inboxes  *inbox.Inboxes
	local    *local.Local
	catalog  *browse.Catalog
}

func (s repoPages) addRoutes(r routes) {
	r.pages.GET("/repos", s.showRepoDirectory)
	r.pages.POST("/orgs/:org/subscription", s.watchOrg)

	repo := r.repo
	repo.GET("", s.showRepo(0))
	repo.POST("/subscription", s.watchRepo)
	for name, kind := range input.KindsByName {
		repo.GET("/"+name, s.showRepo(kind))
		repo.GET("/"+name+"/new", func(r *request) error { return s.drawNewThread(r, kind, nil) })
		repo.POST("/"+name, s.createThread(kind))
	}
}

// refuseReservedOwner guards /:owner/:repo. That pattern also catches every
// mistyped address of Belfry's own, which must not be sent to sign in.
func refuseReservedOwner(r *request) error {
	if slices.Contains(input.ReservedWords, r.Param("owner")) {
		return echo.ErrNotFound
	}
	return nil
}

func (s repoPages) showRepoDirectory(r *request) error {
	filter := model.RepoFilter{Search: r.QueryParam("q"), Watched: r.QueryParam("show") == "watched", After: r.QueryParam("after")}
	directory, err := s.catalog.RepoDirectory(r.Ctx, r.User(), filter)
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.RepoDirectory(r.chrome("Repositories", "repos"), filter, directory))
}

// showRepo lists the threads of one kind, or with none of all.
func (s repoPages) showRepo(kind model.ThreadKind) handler {
	return func(r *request) (err error) {
		page := views.RepoPage{Kind: kind, Address: r.Request().URL.RequestURI(), IsPaged: r.QueryParam("cursor") != ""}
		if page.RepoOverview, err = s.catalog.RepoOverview(r.Ctx, r.User(), r.Slug()); err != nil {
			return err
		}
		if page.State, err = input.Choose("state", cmp.Or(r.QueryParam("state"), "open"), model.Open, model.Closed); err != nil {
			return err
		}
		paging, err := r.Paging()
		if err != nil {
			return err
		}
		if page.Threads, err = s.catalog.RepoThreads(r.Ctx, r.User(), page.RepoOverview, page.Filter(), paging); err != nil {
			return err
		}
		if page.Mutes, err = s.notifier.Mutes(r.Ctx, r.User()); err != nil {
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
		return input.ParseKinds(r.Request().Form["only"])
	default:
		return 0, err
	}
}

func (s repoPages) watchRepo(r *request) error {
	kinds, err := r.chosenKinds()
	if err != nil {
		return err
	}
	if err := s.inboxes.Watch(r.Ctx, r.User(), r.Slug(), kinds); err != nil {
		return err
	}
	return r.back("/repos")
}

func (s repoPages) watchOrg(r *request) error {
	kinds, err := r.chosenKinds()
	if err != nil {
		return err
	}
	if err := s.inboxes.WatchOrg(r.Ctx, r.User(), r.Param("org"), kinds); err != nil {
		return err
	}
	return r.back("/repos")
}
