package web

import (
	"strings"

	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/views"
)

func (p settingsPages) muteRoutes(r routes) {
	r.pages.POST(views.NotificationSettingsPath+"/mutes", p.mute)
	r.pages.POST(views.NotificationSettingsPath+"/mutes/:id/delete", func(r *request) error {
		return p.settingMayBeGone(r, "Unmuted.", "That mute had already ended or been removed.", p.notifier.Unmute(r.Ctx, r.User(), model.MuteID(r.ID("id"))))
	})
}

func (p settingsPages) mute(r *request) error {
	subject, number, _ := strings.Cut(r.FormValue("subject"), ":")
	id := numberOrZero(number)
	mute, err := p.notifier.Mute(r.Ctx, r.User(), notify.NewMute{Subject: subject, SubjectID: id, Login: r.FormValue("login"), Until: r.FormValue("until")})
	if err != nil {
		return p.settingRefused(r, err)
	}
	until := "you unmute"
	if mute.ExpiresAt != 0 {
		until = rules.When(mute.ExpiresAt, p.now(), r.User().Zone())
	}
	return p.settingSaved(r, mute.Name+": muted until "+until+".", nil)
}
