package api

import (
	"net/http"

	"belfry/app/hub/bot"
	"belfry/app/model"
)

// botHandlers serve the accounts that administrators have marked as bots.
type botHandlers struct {
	bots *bot.Bots
}

func (h botHandlers) addRoutes(r routes) {
	group := r.admins.Under("/bots")
	group.GET("", h.listBots)
	group.POST("", h.markBot)
	group.DELETE("/:id", withoutFields(func(r *request) error {
		_, err := h.bots.UnmarkBot(r.Ctx, r.ID("id"))
		return r.done(err)
	}))
}

type botJSON struct {
	ID         int64   `json:"id"`
	Connection *string `json:"connection"`
	Login      string  `json:"login"`
	IsSeen     bool    `json:"seen"`
	IsForgeBot bool    `json:"forge_bot"`
}

func botOf(m model.BotMark) botJSON {
	return botJSON{ID: m.ID, Connection: orNull(m.Connection), Login: m.Login, IsSeen: m.PersonID != 0, IsForgeBot: m.IsForgeBot}
}

func (h botHandlers) listBots(r *request) error {
	marks, err := h.bots.BotMarks(r.Ctx)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, unpagedList(marks, botOf))
}

func (h botHandlers) markBot(r *request) error {
	var in struct {
		Connection string `json:"connection"`
		Login      string `json:"login"`
	}
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	mark, err := h.bots.MarkBot(r.Ctx, in.Connection, in.Login)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, botOf(mark))
}
