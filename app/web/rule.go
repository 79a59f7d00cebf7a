package web

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"belfry/app/filter"
	"belfry/app/hub/inbox"
	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/app/web/router"
	"belfry/views"
)

// rulePages are the list of someone's rules, and a rule's form with its preview.
type rulePages struct {
	notifier *notify.Notifier
	inboxes  *inbox.Inboxes
}

func (p rulePages) addRoutes(r routes) {
	page := r.pages.Under(views.RulesPath)
	page.GET("", func(r *request) error { return p.showRules(r, r.QueryParams(), nil) })
	page.POST("", p.createRule)
	page.GET("/preview", p.showPreview)
	page.GET("/:id", func(r *request) error { return p.showRule(r, r.QueryParams(), nil) })
	page.POST("/:id", p.saveRule)
	page.POST("/:id/move", removal(rulesReferrer, p.moveRule))
	page.POST("/:id/delete", removal(rulesReferrer, p.deleteRule))
}

// rulesReferrer keeps what the address says of the form for a new rule. A question passes it on in the field "back".
func rulesReferrer(r *request) string {
	if from := localPath(r.FormValue("back"), r.referrer("")); strings.HasPrefix(from, views.RulesPath+"?") {
		return from
	}
	return views.RulesPath
}

func (p rulePages) showRules(r *request, typed url.Values, refusal error) (err error) {
	page := views.RulesPage{Typed: typed, Err: refusal}
	if page.Rules, err = p.notifier.Rules(r.Ctx, r.User()); err != nil {
		return err
	}
	if typed.Has("thread") {
		page.Source, err = p.inboxes.RuleTerms(r.Ctx, r.User(), model.ThreadID(numberOrZero(typed.Get("thread"))))
		// A filter that has been typed outlasts its thread.
		if err != nil && (model.KindOf(err) != model.KindNotFound || !typed.Has("filter")) {
			return err
		}
		typed.Set("filter", filterFromThread(typed, page.Source))
	}
	if page.RulePreviewPart, err = p.previewOf(r, 0, typed); err != nil {
		return err
	}
	return r.render(formStatus(refusal), views.Rules(r.chrome("Rules", views.InSettings), page))
}

// filterFromThread is the filter after a press on one of a thread's terms, in a browser without scripts.
func filterFromThread(typed url.Values, source model.RuleTerms) string {
	if !typed.Has("filter") {
		return source.Filter
	}
	text := " " + filter.Clean(typed.Get("filter")) + " "
	for _, term := range []string{typed.Get("drop"), typed.Get("add")} {
		text = strings.Replace(text, " "+term+" ", " ", 1)
	}
	return filter.Clean(text + typed.Get("add"))
}

func (p rulePages) showRule(r *request, typed url.Values, refusal error) (err error) {
	page := views.RulesPage{Typed: typed, Err: refusal}
	if page.Rules, page.Edited, err = p.ruleInPath(r); err != nil {
		return err
	}
	if !typed.Has("filter") {
		page.Typed = views.RuleValues(page.Edited)
	}
	if page.RulePreviewPart, err = p.previewOf(r, page.Edited.ID, page.Typed); err != nil {
		return err
	}
	return r.render(formStatus(refusal), views.EditRule(r.chrome("Edit a rule", views.InSettings), page))
}

func (p rulePages) ruleInPath(r *request) (list []model.Rule, rule model.Rule, err error) {
	if list, err = p.notifier.Rules(r.Ctx, r.User()); err != nil {
		return nil, rule, err
	}
	i := slices.IndexFunc(list, func(rule model.Rule) bool { return int64(rule.ID) == r.ID("id") })
	if i < 0 {
		return nil, rule, model.NotFound("rule")
	}
	return list, list[i], nil
}

// ruleOfForm reads a whole form, which says nothing of a box that is not ticked.
func ruleOfForm(typed url.Values) (notify.RuleInput, error) {
	in, err := router.RuleInput(typed)
	in.IsEvenAddressed = new(typed.Get("even_addressed") == "true")
	return in, err
}

func (p rulePages) createRule(r *request) error {
	typed := r.Request().PostForm
	var rule model.Rule
	in, err := ruleOfForm(typed)
	if err == nil {
		rule, err = p.notifier.CreateRule(r.Ctx, r.User(), in)
	}
	redraw := func(err error) error { return p.showRules(r, typed, err) }
	return r.finishForm(err, redraw, views.RuleURL(rule.ID), "The rule is added. It acts on what happens from now on.")
}

func (p rulePages) saveRule(r *request) error {
	id, typed := model.RuleID(r.ID("id")), r.Request().PostForm
	in, err := ruleOfForm(typed)
	if err == nil {
		_, err = p.notifier.EditRule(r.Ctx, r.User(), id, in)
	}
	if model.KindOf(err) == model.KindNotFound {
		r.flash("That rule was already gone. What you typed is in the form for a new one.")
		typed.Del(views.OnceField)
		return r.redirect(views.NewRuleURL(typed))
	}
	return r.finishForm(err, func(err error) error { return p.showRule(r, typed, err) }, views.RuleURL(id), "The rule is saved.")
}

func (p rulePages) moveRule(r *request) error {
	position := numberOrZero(r.FormValue("position"))
	rule, err := p.notifier.EditRule(r.Ctx, r.User(), model.RuleID(r.ID("id")), notify.RuleInput{Position: &position})
	if err != nil {
		return err
	}
	r.flash(fmt.Sprintf("It is now rule %d.", rule.Position))
	return r.redirect(rulesReferrer(r))
}

func (p rulePages) deleteRule(r *request) error {
	_, rule, err := p.ruleInPath(r)
	if err != nil {
		return err
	}
	back := rulesReferrer(r)
	r.Request().PostForm.Set("back", back)
	if err := r.confirm(views.DeleteRuleQuestion(rule, back), "back"); err != nil {
		return err
	}
	if err := p.notifier.DeleteRule(r.Ctx, r.User(), rule.ID); err != nil {
		return err
	}
	r.flash("The rule is deleted.")
	return r.redirect(back)
}
