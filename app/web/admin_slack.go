package web

import (
	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/views"
)

// slackPages are where administrators save the token of the bot that sends direct messages.
type slackPages struct {
	notifier *notify.Notifier
}

func (p slackPages) addRoutes(r routes) {
	page := r.admin.Under("/slack")
	page.GET("", func(r *request) error { return p.showBot(r, nil) })
	page.POST("", p.saveBot)
	page.POST("/delete", removal(backTo(views.AdminSlack), p.removeBot))
}

func (p slackPages) showBot(r *request, refusal error) error {
	bot, err := p.notifier.SlackBot(r.Ctx)
	if err != nil {
		return err
	}
	form, status := r.refusal(refusal)
	return r.render(status, views.SlackBot(r.chrome("Slack", views.InAdmin), bot, form))
}

func (p slackPages) saveBot(r *request) error {
	bot, err := p.notifier.SetSlackBot(r.Ctx, r.FormValue("url"), r.Request().PostFormValue("token"))
	return r.finishForm(err, func(err error) error { return p.showBot(r, err) }, string(views.AdminSlack), "The token works. People can now get direct messages in "+bot.Workspace+".")
}

func (p slackPages) removeBot(r *request) error {
	bot, err := p.notifier.SlackBot(r.Ctx)
	if err != nil {
		return err
	}
	if !bot.IsSet() {
		return model.NotFound("Slack bot")
	}
	if err := r.confirm(views.RemoveSlackBotQuestion(bot)); err != nil {
		return err
	}
	if err := p.notifier.RemoveSlackBot(r.Ctx); err != nil {
		return err
	}
	r.flash("The bot is removed. Uninstall its app in Slack too.")
	return r.redirect(string(views.AdminSlack))
}
