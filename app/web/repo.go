package web

import (
	"cmp"
	"net/http"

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

func (p repoPages) addRoutes(r routes) {
	r.pages.GET("/repos", p.showRepoDirectory)
	r.pages.POST("/orgs/:org/subscription", p.watchOrg)

	repo := r.repo
	repo.GET("", p.showRepo(0))
	repo.POST("/subscription", p.watchRepo)
	for name, kind := range input.KindsByName {
		repo.GET("/"+name, p.showRepo(kind))
		if views.KindsWithForms.Has(kind) {
			repo.GET("/"+name+"/new", func(r *request) error { return p.showNewThread(r, kind, nil) })
			repo.POST("/"+name, p.createThread(kind))
		}
	}
}

func (p repoPages) showRepoDirectory(r *request) error {
	filter := model.RepoFilter{Search: r.QueryParam("q"), Watched: r.QueryParam("show") == "watched", After: r.QueryParam("after")}
	directory, err := p.catalog.RepoDirectory(r.Ctx, r.User(), filter)
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.RepoDirectory(r.chrome("Repositories", views.InRepos), filter, directory))
}

// showRepo lists the threads of one kind, or of all kinds if kind is 0.
func (p repoPages) showRepo(kind model.ThreadKind) handler {
	return func(r *request) (err error) {
		page := views.RepoPage{Kind: kind, Address: r.Request().URL.RequestURI(), IsPaged: r.QueryParam("cursor") != ""}
		if page.RepoOverview, err = p.catalog.RepoOverview(r.Ctx, r.User(), r.Slug()); err != nil {
			return err
		}
		if page.State, err = input.Choose("state", cmp.Or(r.QueryParam("state"), "open"), model.Open, model.Closed); err != nil {
			return err
		}
		paging, err := r.Paging()
		if err != nil {
			return err
		}
		if page.Threads, err = p.catalog.RepoThreads(r.Ctx, r.User(), page.RepoOverview, page.Filter(), paging); err != nil {
			return err
		}
		if page.Mutes, err = p.notifier.Mutes(r.Ctx, r.User()); err != nil {
			return err
		}
		return r.render(http.StatusOK, views.Repo(r.chrome(page.Repo.FullName, views.InRepos), page))
	}
}

// chosenKinds reads the watch menu: all, none, or the kinds that are ticked.
func (r *request) chosenKinds() (model.ThreadKinds, error) {
	choice, err := input.Choose("watch", r.FormValue("watch"), "all", "none", "only")
	if err != nil {
		return 0, err
	}
	switch choice {
	case "all":
		return model.WatchableKinds, nil
	case "only":
		return input.ParseKinds(r.Request().Form["only"])
	default:
		return 0, nil
	}
}

func (p repoPages) watchRepo(r *request) error {
	if r.FormValue("watch") == "follow" {
		if err := p.inboxes.ResetWatch(r.Ctx, r.User(), r.Slug()); err != nil {
			return err
		}
		return r.back("/repos")
	}
	kinds, err := r.chosenKinds()
	if err != nil {
		return err
	}
	if err := p.inboxes.Watch(r.Ctx, r.User(), r.Slug(), kinds); err != nil {
		return err
	}
	return r.back("/repos")
}

func (p repoPages) watchOrg(r *request) error {
	kinds, err := r.chosenKinds()
	if err != nil {
		return err
	}
	if err := p.inboxes.WatchOrg(r.Ctx, r.User(), r.Param("org"), kinds); err != nil {
		return err
	}
	return r.back("/repos")
}
