package web

import (
	"belfry/app/hub/local"
	"belfry/app/model"
	"belfry/views"
)

func (p repoPages) showNewThread(r *request, kind model.ThreadKind, problem error) error {
	need := model.Read
	if kind == model.Release {
		need = model.Write
	}
	repo, err := p.access.Repo(r.Ctx, r.User(), r.Slug(), need)
	if err != nil {
		return err
	}
	if !repo.Local() {
		return model.Refuse(model.KindNotFound, "%s lives on a connected forge: open it there", repo.FullName)
	}
	page := views.NewThreadPage{Repo: repo, Kind: kind, Form: r.Request().Form, Err: problem}
	return r.render(formStatus(problem), views.NewThread(r.chrome(page.Title(), views.InRepos), page))
}

func (p repoPages) createThread(kind model.ThreadKind) handler {
	return func(r *request) (err error) {
		var thread model.Thread
		isDraft := r.isTicked("draft")
		if kind == model.Release {
			thread, err = p.local.CreateRelease(r.Ctx, r.Actor, r.Slug(), local.ReleaseEdit{
				Tag: r.sentField("tag_name"), Name: r.sentField("name"), IsDraft: &isDraft,
			})
		} else {
			thread, err = p.local.OpenThread(r.Ctx, r.Actor, r.Slug(), local.NewThread{
				Kind: kind, Title: r.FormValue("title"), Body: r.FormValue("body"),
				Assignees: r.typedNames("assignees"), HeadSHA: r.FormValue("head_sha"), IsDraft: isDraft,
			})
		}
		if isInvalid(err) {
			return p.showNewThread(r, kind, err)
		}
		if err != nil {
			return err
		}
		return r.redirect(thread.Path())
	}
}
