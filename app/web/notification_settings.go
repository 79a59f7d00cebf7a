package web

import (
	"cmp"
	"strings"

	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/views"
)

// settingsPages are the notification settings, and the page of an unsubscribe link.
type settingsPages struct {
	notifier *notify.Notifier
	now      func() model.Time
}

func (p settingsPages) addRoutes(r routes) {
	r.pages.GET("/settings", func(r *request) error { return r.redirect(views.NotificationSettingsPath) })
	page := r.pages.Under(views.NotificationSettingsPath)
	page.GET("", func(r *request) error { return p.showSettings(r, nil) })

	page.POST("/preferences", func(r *request) error {
		return p.settingSaved(r, "Saved.", p.notifier.SetPreference(r.Ctx, r.User(), r.FormValue("event"), r.FormValue("channel"), r.FormValue("mode")))
	})
	page.POST("/schedule", p.saveSchedule)
	page.POST("/schedule/delete", func(r *request) error {
		return p.holdChanged(r, "Your hours are removed.", p.notifier.RemoveSchedule(r.Ctx, r.User()))
	})
	for pause, ended := range map[notify.Pause]string{notify.DoNotDisturb: "Do not disturb is off.", notify.Away: "You are no longer away."} {
		page.POST("/"+string(pause), func(r *request) error {
			_, err := p.notifier.StartPause(r.Ctx, r.User(), pause, r.FormValue("until"))
			return p.holdChanged(r, "", err)
		})
		page.POST("/"+string(pause)+"/delete", func(r *request) error {
			return p.holdChanged(r, ended, p.notifier.EndPause(r.Ctx, r.User(), pause))
		})
	}
	page.POST("/digest", p.saveDigest)
	page.POST("/mail", p.saveMail)
	page.POST("/reminders", p.saveReminders)

	p.muteRoutes(r)
	p.pushRoutes(r)
	p.unsubscribeRoutes(r)
}

// showSettings renders the page, with the form that was just refused, if one was.
func (p settingsPages) showSettings(r *request, refusal error) error {
	overview, err := p.notifier.NotificationSettings(r.Ctx, r.User())
	if err != nil {
		return err
	}
	form, status := r.refusal(refusal)
	page := views.NotificationSettingsPage{Overview: overview, RefusedForm: form, PushKey: p.notifier.PushKey()}
	if page.Held, err = p.notifier.HeldCount(r.Ctx, r.User()); err != nil {
		return err
	}
	if page.Failures, err = p.notifier.LatestFailures(r.Ctx, r.User()); err != nil {
		return err
	}
	if page.HasMailExcerpts, err = p.notifier.WantsMailExcerpts(r.Ctx, r.User()); err != nil {
		return err
	}
	if page.Browsers, err = p.notifier.Browsers(r.Ctx, r.User()); err != nil {
		return err
	}
	if page.Destinations, err = p.notifier.Destinations(r.Ctx, r.User()); err != nil {
		return err
	}
	list, err := p.notifier.Rules(r.Ctx, r.User())
	if err != nil {
		return err
	}
	page.Rules = len(list)
	return r.render(status, views.NotificationSettings(r.chrome("Notification settings", views.InSettings), page))
}

// settingSaved finishes a settings form and returns to the page that it was on. Other pages
// have some of these forms too, such as the one that mutes.
func (p settingsPages) settingSaved(r *request, flash string, err error) error {
	if err != nil {
		return p.settingRefused(r, err)
	}
	r.flash(flash)
	return r.back(r.referrer(views.NotificationSettingsPath))
}

// holdChanged is settingSaved for the hours and the pauses. Each can outlast the
// others, so the message adds what they all come to.
func (p settingsPages) holdChanged(r *request, flash string, err error) error {
	if err != nil {
		return p.settingRefused(r, err)
	}
	overview, err := p.notifier.NotificationSettings(r.Ctx, r.User())
	return p.settingSaved(r, strings.TrimSpace(flash+" "+cmp.Or(overview.Hold, "Mail, push and chat are not being held.")), err)
}

// settingMayBeGone is settingSaved for a form about a mute or a browser, which can have gone since the page was drawn.
func (p settingsPages) settingMayBeGone(r *request, flash, ifGone string, err error) error {
	if model.KindOf(err) == model.KindNotFound {
		return p.settingSaved(r, ifGone, nil)
	}
	return p.settingSaved(r, flash, err)
}

// settingRefused shows invalid input on the settings page, and returns any other error.
func (p settingsPages) settingRefused(r *request, err error) error {
	if isInvalid(err) {
		return p.showSettings(r, err)
	}
	return err
}

func (p settingsPages) saveSchedule(r *request) error {
	form := r.Request().PostForm
	return p.holdChanged(r, "Your hours are saved.", p.notifier.SetSchedule(r.Ctx, r.User(), notify.Hours{
		Days: form["days"], StartsAt: form.Get("starts_at"), EndsAt: form.Get("ends_at"),
		Timezone: form.Get("timezone"), BreakThrough: form["break_through"],
	}))
}

func (p settingsPages) saveDigest(r *request) error {
	if !r.isTicked("daily") {
		return p.settingSaved(r, "The daily digest is off.", p.notifier.RemoveDailyDigest(r.Ctx, r.User()))
	}
	return p.settingSaved(r, "The daily digest is on.", p.notifier.SetDailyDigest(r.Ctx, r.User(), r.FormValue("at")))
}

func (p settingsPages) saveMail(r *request) error {
	isOn, flash := r.isTicked("excerpts"), "Mail says only what happened."
	if isOn {
		flash = "Mail quotes what was said."
	}
	return p.settingSaved(r, flash, p.notifier.SetMailExcerpts(r.Ctx, r.User(), isOn))
}

func (p settingsPages) saveReminders(r *request) error {
	if r.FormValue("older_than") == "off" {
		return p.settingSaved(r, "Reminders are off.", p.notifier.RemoveReminders(r.Ctx, r.User()))
	}
	return p.settingSaved(r, "Reminders are on.", p.notifier.SetReminders(r.Ctx, r.User(), r.FormValue("older_than")))
}
