package web

import (
	"strconv"
	"strings"

	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/views"
)

func (s settingsPages) muteRoutes(r routes) {
	r.pages.POST(views.NotificationSettingsPath+"/mutes", s.mute)
	r.pages.POST(views.NotificationSettingsPath+"/mutes/:id/delete", func(r *request) error {
		return s.settingSaved(r, "Unmuted.", s.notifier.Unmute(r.Ctx, r.User(), model.MuteID(r.ID("id"))))
	})
}

func (s settingsPages) mute(r *request) error {
	subject, number, _ := strings.Cut(r.FormValue("subject"), ":")
	id, _ := strconv.ParseInt(number, 10, 64) // anything else gives 0, which Mute refuses where it needs an id
	mute, err := s.notifier.Mute(r.Ctx, r.User(), notify.NewMute{Subject: subject, SubjectID: id, Login: r.FormValue("login"), Until: r.FormValue("until")})
	if err != nil {
		return s.settingRefused(r, err)
	}
	until := "you unmute"
	if mute.ExpiresAt != 0 {
		until = rules.When(mute.ExpiresAt, s.now(), r.User().Zone())
	}
	return s.settingSaved(r, mute.Name+": muted until "+until+".", nil)
}
