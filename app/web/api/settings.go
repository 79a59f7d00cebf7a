package api

import (
	"cmp"
	"net/http"

	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/app/rules"
)

// settingsHandlers serve the notification settings, mutes, browsers and the delivery log.
type settingsHandlers struct {
	notifier *notify.Notifier
	now      func() model.Time
}

func (h settingsHandlers) addRoutes(r routes) {
	n := r.callers.Under("/user/notifications")
	n.GET("/preferences", h.listPreferences)
	n.PUT("/preferences", h.setPreference)

	n.GET("/schedule", h.getSchedule)
	n.PUT("/schedule", h.setSchedule)
	n.DELETE("/schedule", func(r *request) error { return r.done(h.notifier.RemoveSchedule(r.Ctx, r.User())) })

	for _, pause := range []notify.Pause{notify.DoNotDisturb, notify.Away} {
		n.GET("/"+string(pause), func(r *request) error { return h.getPause(r, pause) })
		n.PUT("/"+string(pause), func(r *request) error { return h.startPause(r, pause) })
		n.DELETE("/"+string(pause), func(r *request) error { return r.done(h.notifier.EndPause(r.Ctx, r.User(), pause)) })
	}

	n.GET("/digest", h.getDigest)
	n.PUT("/digest", h.setDigest)
	n.DELETE("/digest", func(r *request) error { return r.done(h.notifier.RemoveDailyDigest(r.Ctx, r.User())) })

	n.GET("/mail", h.getMail)
	n.PUT("/mail", h.setMail)

	n.GET("/reminders", h.getReminders)
	n.PUT("/reminders", h.setReminders)
	n.DELETE("/reminders", func(r *request) error { return r.done(h.notifier.RemoveReminders(r.Ctx, r.User())) })

	h.muteRoutes(r)
	h.pushRoutes(r)
	h.destinationRoutes(r)
	h.slackBotRoutes(r)
	h.deliveryRoutes(r)
}

// answerSettings answers with one part of the caller's settings as they are now.
func answerSettings[T any](h settingsHandlers, r *request, part func(rules.Overview) T) error {
	overview, err := h.notifier.NotificationSettings(r.Ctx, r.User())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, part(overview))
}

type preferenceJSON struct {
	Event   rules.Topic   `json:"event"`
	Channel model.Channel `json:"channel"`
	Mode    rules.Mode    `json:"mode"`
	// The effective mode for a notification that is addressed to the person, and for any other.
	Addressed rules.Mode `json:"when_addressed"`
	Otherwise rules.Mode `json:"otherwise"`
}

func (h settingsHandlers) listPreferences(r *request) error {
	return answerSettings(h, r, func(o rules.Overview) (list listJSON[preferenceJSON]) {
		for _, topic := range rules.Topics {
			for _, channel := range rules.Channels {
				cell := rules.Cell{Topic: topic, Channel: channel.Name}
				list.Items = append(list.Items, preferenceJSON{topic, channel.Name, o.Preferences.Choice(cell), o.EffectiveMode(cell, true), o.EffectiveMode(cell, false)})
			}
		}
		return list
	})
}

func (h settingsHandlers) setPreference(r *request) error {
	var in struct {
		Event   string `json:"event"`
		Channel string `json:"channel"`
		Mode    string `json:"mode"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	if err := h.notifier.SetPreference(r.Ctx, r.User(), in.Event, in.Channel, in.Mode); err != nil {
		return err
	}
	return h.listPreferences(r)
}

type scheduleJSON struct {
	Days         []string      `json:"days"` // none without a schedule
	StartsAt     *string       `json:"starts_at"`
	EndsAt       *string       `json:"ends_at"`
	Timezone     string        `json:"timezone"`
	BreakThrough []rules.Topic `json:"break_through"`
	RightNow     string        `json:"right_now"`
}

func (h settingsHandlers) getSchedule(r *request) error {
	return answerSettings(h, r, func(o rules.Overview) scheduleJSON {
		out := scheduleJSON{
			Days: o.Schedule.Days.Names(), Timezone: o.Zone.String(),
			BreakThrough: append([]rules.Topic{}, o.Schedule.BreakThrough...), RightNow: o.Forecast,
		}
		if o.Schedule.IsSet() {
			out.StartsAt, out.EndsAt = new(o.Schedule.Start.String()), new(o.Schedule.End.String())
		}
		return out
	})
}

func (h settingsHandlers) setSchedule(r *request) error {
	var in struct {
		Days         []string `json:"days"`
		StartsAt     string   `json:"starts_at"`
		EndsAt       string   `json:"ends_at"`
		Timezone     string   `json:"timezone"`
		BreakThrough []string `json:"break_through"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	if err := h.notifier.SetSchedule(r.Ctx, r.User(), notify.Hours(in)); err != nil {
		return err
	}
	return h.getSchedule(r)
}

type pauseJSON struct {
	Until    model.Time `json:"until"`
	RightNow string     `json:"right_now"`
}

func (h settingsHandlers) getPause(r *request, pause notify.Pause) error {
	return answerSettings(h, r, func(o rules.Overview) pauseJSON {
		if until := *pause.End(&o.Settings); until > h.now() {
			return pauseJSON{until, o.Forecast}
		}
		return pauseJSON{0, o.Forecast}
	})
}

func (h settingsHandlers) startPause(r *request, pause notify.Pause) error {
	var in struct {
		Until string `json:"until"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	if _, err := h.notifier.StartPause(r.Ctx, r.User(), pause, in.Until); err != nil {
		return err
	}
	return h.getPause(r, pause)
}

type digestJSON struct {
	At *string `json:"at"`
}

func (h settingsHandlers) getDigest(r *request) error {
	return answerSettings(h, r, func(o rules.Overview) (out digestJSON) {
		if o.HasDailyDigest {
			out.At = new(o.DigestAt.String())
		}
		return out
	})
}

func (h settingsHandlers) setDigest(r *request) error {
	var in digestJSON
	if err := r.decode(&in); err != nil {
		return err
	}
	if err := h.notifier.SetDailyDigest(r.Ctx, r.User(), *cmp.Or(in.At, new(""))); err != nil {
		return err
	}
	return h.getDigest(r)
}

type mailJSON struct {
	Excerpts *bool `json:"excerpts"`
}

func (h settingsHandlers) getMail(r *request) error {
	wants, err := h.notifier.WantsMailExcerpts(r.Ctx, r.User())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, mailJSON{&wants})
}

func (h settingsHandlers) setMail(r *request) error {
	var in mailJSON
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	if in.Excerpts == nil {
		return model.Invalid("excerpts", "is required, and must be true or false")
	}
	if err := h.notifier.SetMailExcerpts(r.Ctx, r.User(), *in.Excerpts); err != nil {
		return err
	}
	return h.getMail(r)
}

type remindersJSON struct {
	OlderThan *string `json:"older_than"`
}

func (h settingsHandlers) getReminders(r *request) error {
	return answerSettings(h, r, func(o rules.Overview) (out remindersJSON) {
		if o.RemindAfter != 0 {
			out.OlderThan = new(o.RemindAfter.String())
		}
		return out
	})
}

func (h settingsHandlers) setReminders(r *request) error {
	var in remindersJSON
	if err := r.decode(&in); err != nil {
		return err
	}
	if err := h.notifier.SetReminders(r.Ctx, r.User(), *cmp.Or(in.OlderThan, new(""))); err != nil {
		return err
	}
	return h.getReminders(r)
}
