package web

import (
	"net/http"
	"strconv"
	"strings"

	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/views"
)

func (s *Server) muteRoutes(r routes) {
	r.pages.POST(views.NotificationSettingsPath+"/mutes", s.mute)
	r.pages.POST(views.NotificationSettingsPath+"/mutes/:id/delete", func(r *request) error {
		return s.settingSaved(r, "Unmuted.", s.hub.Unmute(r.ctx, r.user(), model.MuteID(r.id("id"))))
	})

	api := r.api.under("/user/notifications/mutes")
	api.GET("", s.apiMutes)
	api.POST("", s.apiMute)
	api.DELETE("/:id", func(r *request) error { return r.done(s.hub.Unmute(r.ctx, r.user(), model.MuteID(r.id("id")))) })
}

func (s *Server) mute(r *request) error {
	subject, number, _ := strings.Cut(r.FormValue("subject"), ":")
	id, _ := strconv.ParseInt(number, 10, 64) // without a number the hub asks for one
	mute, err := s.hub.Mute(r.ctx, r.user(), notify.NewMute{Subject: subject, SubjectID: id, Login: r.FormValue("login"), Until: r.FormValue("until")})
	until := "you unmute"
	if mute.ExpiresAt != 0 {
		until = rules.When(mute.ExpiresAt, s.hub.Now(), r.user().Zone())
	}
	return s.settingSaved(r, mute.Name+": muted until "+until+".", err)
}

type muteJSON struct {
	ID          model.MuteID      `json:"id"`
	SubjectType model.MuteSubject `json:"subject_type"`
	SubjectID   *int64            `json:"subject_id"`
	Name        string            `json:"name"`
	ExpiresAt   model.Time        `json:"expires_at"`
}

func muteOf(m model.Mute) muteJSON {
	out := muteJSON{ID: m.ID, SubjectType: m.Subject, Name: m.Name, ExpiresAt: m.ExpiresAt}
	if m.SubjectID != 0 {
		out.SubjectID = &m.SubjectID
	}
	return out
}

func (s *Server) apiMutes(r *request) error {
	paging, err := r.paging()
	if err != nil {
		return err
	}
	mutes, err := s.hub.Mutes(r.ctx, r.user())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, listOf(pageOf(mutes, paging, func(m model.Mute) int64 { return int64(m.ID) }), muteOf))
}

func (s *Server) apiMute(r *request) error {
	var in struct {
		Subject   string `json:"subject_type"`
		SubjectID int64  `json:"subject_id"`
		Login     string `json:"login"`
		Until     string `json:"until"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	mute, err := s.hub.Mute(r.ctx, r.user(), notify.NewMute(in))
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, muteOf(mute))
}
