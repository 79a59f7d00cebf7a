package api

import (
	"net/http"

	"belfry/app/hub/notify"
	"belfry/app/model"
)

func (h settingsHandlers) muteRoutes(r routes) {
	group := r.callers.Under("/user/notifications/mutes")
	group.GET("", h.listMutes)
	group.POST("", h.createMute)
	group.DELETE("/:id", func(r *request) error { return r.done(h.notifier.Unmute(r.Ctx, r.User(), model.MuteID(r.ID("id")))) })
}

type muteJSON struct {
	ID          model.MuteID      `json:"id"`
	SubjectType model.MuteSubject `json:"subject_type"`
	SubjectID   *int64            `json:"subject_id"`
	Name        string            `json:"name"`
	Connection  *string           `json:"connection"`
	ExpiresAt   model.Time        `json:"expires_at"`
}

func muteOf(m model.Mute) muteJSON {
	return muteJSON{ID: m.ID, SubjectType: m.Subject, SubjectID: orNull(m.SubjectID), Name: m.Name, Connection: orNull(m.Forge), ExpiresAt: m.ExpiresAt}
}

func (h settingsHandlers) listMutes(r *request) error {
	paging, err := r.Paging()
	if err != nil {
		return err
	}
	mutes, err := h.notifier.Mutes(r.Ctx, r.User())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, listOf(pageOf(mutes, paging, func(m model.Mute) int64 { return int64(m.ID) }), muteOf))
}

func (h settingsHandlers) createMute(r *request) error {
	var in struct {
		Subject   string `json:"subject_type"`
		SubjectID int64  `json:"subject_id"`
		Login     string `json:"login"`
		Until     string `json:"until"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	mute, err := h.notifier.Mute(r.Ctx, r.User(), notify.NewMute(in))
	if err != nil {
		return err
	}
	if mute.Subject != model.MuteActor {
		r.ignore("login")
	}
	if mute.Subject == model.MuteBots {
		r.ignore("subject_id")
	}
	return r.JSON(http.StatusCreated, muteOf(mute))
}
