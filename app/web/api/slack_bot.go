package api

import (
	"net/http"

	"belfry/app/model"
)

func (h settingsHandlers) slackBotRoutes(r routes) {
	bot := r.admins.Under("/slack-bot")
	bot.GET("", h.getSlackBot)
	bot.PUT("", h.setSlackBot)
	bot.DELETE("", withoutFields(func(r *request) error { return r.done(h.notifier.RemoveSlackBot(r.Ctx)) }))
}

type slackBotJSON struct {
	Workspace string `json:"workspace"`
	URL       string `json:"url"`
}

func (h settingsHandlers) getSlackBot(r *request) error {
	bot, err := h.notifier.SlackBot(r.Ctx)
	if err != nil {
		return err
	}
	if !bot.IsSet() {
		return model.NotFound("Slack bot")
	}
	return r.JSON(http.StatusOK, slackBotJSON(bot))
}

func (h settingsHandlers) setSlackBot(r *request) error {
	var in struct {
		Token string `json:"token"`
		URL   string `json:"url"`
	}
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	bot, err := h.notifier.SetSlackBot(r.Ctx, in.URL, in.Token)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, slackBotJSON(bot))
}
