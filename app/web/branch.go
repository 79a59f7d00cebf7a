package web

import (
	"belfry/app/hub/branch"
	"belfry/app/hub/browse"
	"belfry/app/model"
	"belfry/views"
)

// branchPages take the forms about a failing default branch.
type branchPages struct {
	branches *branch.Branches
	catalog  *browse.Catalog
}

func (p branchPages) addRoutes(r routes) {
	build := r.thread(model.Build)
	build.POST("/take", func(r *request) error {
		return p.sayWhoIsOnIt(r, p.branches.TakeBranch(r.Ctx, r.User(), r.ThreadRef(model.Build), r.FormValue("from")))
	})
	build.POST("/release", func(r *request) error {
		return p.sayWhoIsOnIt(r, p.branches.ReleaseBranch(r.Ctx, r.User(), r.ThreadRef(model.Build)))
	})
	r.repo.GET("/escalation", func(r *request) error { return p.showEscalation(r, nil) })
	r.repo.POST("/escalation", p.setEscalation)
}

// sayWhoIsOnIt says how the branch stands, and not what was asked for. Since the page
// was drawn, someone else may have taken the branch, or it may have passed.
func (p branchPages) sayWhoIsOnIt(r *request, err error) error {
	if err != nil && !isInvalid(err) {
		return err
	}
	build, err := p.catalog.Build(r.Ctx, r.User(), r.ThreadRef(model.Build))
	if err != nil {
		return err
	}
	switch name := build.Thread.Ref + " of " + build.Thread.Repo.FullName; {
	case build.Thread.State != model.Open:
		r.flash("That failure of " + name + " is already over.")
	case build.Taker.ID == 0:
		r.flash("Nobody is on " + name + " now.")
	case build.Taker.ID == r.User().ID:
		r.flash("You are on " + name + ", and others can see that.")
	default:
		r.flash(build.Taker.Login + " has taken " + name + " in the meantime.")
	}
	return r.back(build.Thread.Path())
}

func (p branchPages) showEscalation(r *request, refusal error) (err error) {
	form, status := r.refusal(refusal)
	page := views.EscalationPage{RefusedForm: form}
	if page.Chosen, page.Teams, err = p.branches.Escalation(r.Ctx, r.User(), r.Slug()); err != nil {
		return err
	}
	if page.RepoOverview, err = p.catalog.RepoOverview(r.Ctx, r.User(), r.Slug()); err != nil {
		return err
	}
	return r.render(status, views.Escalation(r.chrome("Escalation · "+page.Repo.FullName, views.InRepos), page))
}

func (p branchPages) setEscalation(r *request) (err error) {
	if team := r.FormValue("team"); team == "" {
		err = p.branches.RemoveEscalation(r.Ctx, r.User(), r.Slug())
	} else {
		_, err = p.branches.SetEscalation(r.Ctx, r.User(), r.Slug(), team, r.FormValue("after"))
	}
	return r.finishForm(err, func(err error) error { return p.showEscalation(r, err) }, views.EscalationPath(model.Repo{Slug: r.Slug()}), "Saved.")
}
