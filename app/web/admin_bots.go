package web

import (
	"belfry/app/hub/bot"
	"belfry/app/hub/connection"
	"belfry/views"
)

// botPages are where administrators mark accounts as bots.
type botPages struct {
	bots   *bot.Bots
	forges *connection.Forges
}

func (p botPages) addRoutes(r routes) {
	bots := r.admin.Under("/bots")
	bots.GET("", func(r *request) error { return p.showBots(r, nil) })
	bots.POST("", p.markBot)
	bots.POST("/:id/unmark", removal(backTo(views.AdminBots), p.unmarkBot))
}

func (p botPages) showBots(r *request, refusal error) (err error) {
	form, status := r.refusal(refusal)
	page := views.BotsPage{RefusedForm: form, Connection: r.sentOrAsked("connection"), Login: r.FormValue("login")}
	if page.Marks, err = p.bots.BotMarks(r.Ctx); err != nil {
		return err
	}
	if page.Connections, err = p.forges.Connections(r.Ctx); err != nil {
		return err
	}
	return r.render(status, views.Bots(r.chrome("Bots", views.InAdmin), page))
}

func (p botPages) markBot(r *request) error {
	mark, err := p.bots.MarkBot(r.Ctx, r.FormValue("connection"), r.FormValue("login"))
	return r.finishForm(err, func(err error) error { return p.showBots(r, err) }, string(views.AdminBots), views.BotMarked(mark))
}

func (p botPages) unmarkBot(r *request) error {
	mark, err := p.bots.UnmarkBot(r.Ctx, r.ID("id"))
	if err != nil {
		return err
	}
	r.flash(views.BotUnmarked(mark))
	return r.redirect(string(views.AdminBots))
}
