package web

import (
	"belfry/app/hub/notify"
	"belfry/app/rules"
	"belfry/views"
)

func (s *Server) notificationSettingsRoutes(r routes) {
	r.pages.GET("/settings", func(r *request) error { return r.redirect(views.NotificationSettingsPath) })
	page := r.pages.under(views.NotificationSettingsPath)
	page.GET("", func(r *request) error { return s.notificationSettings(r, nil) })

	page.POST("/preferences", func(r *request) error {
		return s.settingSaved(r, "Saved.", s.hub.SetPreference(r.ctx, r.user(), r.FormValue("event"), r.FormValue("channel"), r.FormValue("mode")))
	})
	page.POST("/schedule", s.saveSchedule)
	page.POST("/schedule/delete", func(r *request) error {
		return s.settingSaved(r, "Your hours are removed. Mail and push can come at any time.", s.hub.RemoveSchedule(r.ctx, r.user()))
	})
	for _, pause := range []notify.Pause{notify.DoNotDisturb, notify.Away} {
		page.POST("/"+string(pause), func(r *request) error {
			end, err := s.hub.StartPause(r.ctx, r.user(), pause, r.FormValue("until"))
			return s.settingSaved(r, "No mail or push until "+rules.When(end, s.hub.Now(), r.user().Zone())+".", err)
		})
		page.POST("/"+string(pause)+"/delete", func(r *request) error {
			return s.settingSaved(r, "The pause is over.", s.hub.EndPause(r.ctx, r.user(), pause))
		})
	}
	page.POST("/digest", s.saveDigest)
	page.POST("/reminders", s.saveReminders)
}

// notificationSettings draws the page, with the form that was just refused, if one was.
func (s *Server) notificationSettings(r *request, refusal error) error {
	overview, err := s.hub.NotificationSettings(r.ctx, r.user())
	if err != nil {
		return err
	}
	form, status := r.refusal(refusal)
	page := views.NotificationSettingsPage{Overview: overview, RefusedForm: form, PushKey: s.hub.PushKey()}
	if page.Held, err = s.hub.HeldCount(r.ctx, r.user()); err != nil {
		return err
	}
	if page.Browsers, err = s.hub.Browsers(r.ctx, r.user()); err != nil {
		return err
	}
	return r.render(status, views.NotificationSettings(r.chrome("Notification settings", "settings"), page))
}

// settingSaved ends the request of a form on the settings page, or of one that other pages borrow from it.
func (s *Server) settingSaved(r *request, flash string, err error) error {
	if isInvalid(err) {
		return s.notificationSettings(r, err)
	} else if err != nil {
		return err
	}
	r.flash(flash)
	return r.back(r.referrer(views.NotificationSettingsPath))
}

func (s *Server) saveSchedule(r *request) error {
	form := r.Request().PostForm
	return s.settingSaved(r, "Your hours are saved.", s.hub.SetSchedule(r.ctx, r.user(), notify.Hours{
		Days: form["days"], StartsAt: form.Get("starts_at"), EndsAt: form.Get("ends_at"),
		Timezone: form.Get("timezone"), BreakThrough: form["break_through"],
	}))
}

func (s *Server) saveDigest(r *request) error {
	if !r.isTicked("daily") {
		return s.settingSaved(r, "Digests come for each thread.", s.hub.RemoveDailyDigest(r.ctx, r.user()))
	}
	return s.settingSaved(r, "Digests come in one mail a day.", s.hub.SetDailyDigest(r.ctx, r.user(), r.FormValue("at")))
}

func (s *Server) saveReminders(r *request) error {
	if r.FormValue("older_than") == "off" {
		return s.settingSaved(r, "Reminders are off.", s.hub.RemoveReminders(r.ctx, r.user()))
	}
	return s.settingSaved(r, "Reminders are on.", s.hub.SetReminders(r.ctx, r.user(), r.FormValue("older_than")))
}
