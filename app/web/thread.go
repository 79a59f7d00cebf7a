package web

import (
	"strings"

	"belfry/app/hub/access"
	"belfry/app/hub/browse"
	"belfry/app/hub/inbox"
	"belfry/app/hub/live"
	"belfry/app/hub/local"
	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/views"
)

// thread is the group under the page of one kind of thread.
func (r routes) thread(kind model.ThreadKind) group {
	return r.repo.Under("/" + kind.Segment() + "/:n")
}

// threadPages show a thread and take its forms.
type threadPages struct {
	access   *access.Access
	live     *live.Live
	notifier *notify.Notifier
	inboxes  *inbox.Inboxes
	local    *local.Local
	catalog  *browse.Catalog
}

func (p threadPages) addRoutes(r routes) {
	for _, kind := range model.ThreadKindList {
		thread := r.thread(kind)
		thread.GET("", func(r *request) error { return p.showThread(r, kind, views.RefusedForm{}) })
		for form, action := range p.threadForms(kind) {
			thread.POST("/"+form, p.actOnThread(kind, form, action))
		}
	}
}

func (p threadPages) showThread(r *request, kind model.ThreadKind, refused views.RefusedForm) error {
	paging, err := r.Paging()
	if err != nil {
		return err
	}
	page := views.ThreadPage{RefusedForm: refused, IsPaged: r.QueryParam("cursor") != ""}
	if page.ThreadOverview, err = p.catalog.ThreadOverview(r.Ctx, r.User(), r.ThreadRef(kind), paging); err != nil {
		return err
	}
	if ref, t := r.ThreadRef(kind), page.Thread; refused.Err == nil && (t.Number != ref.Number || !strings.EqualFold(t.Repo.Slug, ref.Repo)) {
		r.flash("This issue has moved to " + t.Repo.FullName + ".")
		return r.redirect(t.Path())
	}
	pulse, err := p.live.Pulse(r.Ctx, r.User(), page.Thread.ID)
	if err != nil {
		return err
	}
	page.Presence = pulse.Presence
	if page.Watch, err = p.inboxes.RepoWatch(r.Ctx, r.User(), page.Thread.Repo); err != nil {
		return err
	}
	if page.Mutes, err = p.notifier.Mutes(r.Ctx, r.User()); err != nil {
		return err
	}
	return r.render(formStatus(refused.Err), views.Thread(r.chrome(page.Title(), views.InRepos), page))
}

// actOnThread handles a form and redirects to the thread. A refused form is shown again with its input.
func (p threadPages) actOnThread(kind model.ThreadKind, form string, action threadForm) handler {
	return func(r *request) error {
		thread, err := action(r, r.ThreadRef(kind))
		if isInvalid(err) {
			return p.showThread(r, kind, views.RefusedForm{Refused: form, Typed: r.Request().PostForm, Err: err})
		}
		if err != nil {
			return err
		}
		return r.redirect(thread.Path())
	}
}
