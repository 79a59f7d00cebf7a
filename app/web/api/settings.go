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

func (s settingsHandlers) addRoutes(r routes) {
	n := r.callers.Under("/user/notifications")
	n.GET("/preferences", s.listPreferences)
	n.PUT("/preferences", s.setPreference)

	n.GET("/schedule", s.getSchedule)
	n.PUT("/schedule", s.setSchedule)
	n.DELETE("/schedule", func(r *request) error { return r.done(s.notifier.RemoveSchedule(r.Ctx, r.User())) })

	for _, pause := range []notify.Pause{notify.DoNotDisturb, notify.Away} {
		n.GET("/"+string(pause), func(r *request) error { return s.getPause(r, pause) })
		n.PUT("/"+string(pause), func(r *request) error { return s.startPause(r, pause) })
		n.DELETE("/"+string(pause), func(r *request) error { return r.done(s.notifier.EndPause(r.Ctx, r.User(), pause)) })
	}

	n.GET("/digest", s.getDigest)
	n.PUT("/digest", s.setDigest)
	n.DELETE("/digest", func(r *request) error { return r.done(s.notifier.RemoveDailyDigest(r.Ctx, r.User())) })

	n.GET("/reminders", s.getReminders)
	n.PUT("/reminders", s.setReminders)
	n.DELETE("/reminders", func(r *request) error { return r.done(s.notifier.RemoveReminders(r.Ctx, r.User())) })

	s.muteRoutes(r)
	s.pushRoutes(r)
	s.deliveryRoutes(r)
}

// answerSettings answers with one part of the caller's settings as they are now.
func answerSettings[T any](s settingsHandlers, r *request, part func(rules.Overview) T) error {
	overview, err := s.notifier.NotificationSettings(r.Ctx, r.User())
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

func (s settingsHandlers) listPreferences(r *request) error {
	return answerSettings(s, r, func(o rules.Overview) (list listJSON[preferenceJSON]) {
		for _, topic := range rules.Topics {
			for _, channel := range rules.Channels {
				cell := rules.Cell{Topic: topic, Channel: channel.Name}
				list.Items = append(list.Items, preferenceJSON{topic, channel.Name, o.Preferences.Choice(cell), o.Answer(cell, true), o.Answer(cell, false)})
			}
		}
		return list
	})
}

func (s settingsHandlers) setPreference(r *request) error {
	var in struct {
		Event   string `json:"event"`
		Channel string `json:"channel"`
		Mode    string `json:"mode"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	if err := s.notifier.SetPreference(r.Ctx, r.User(), in.Event, in.Channel, in.Mode); err != nil {
		return err
	}
	return s.listPreferences(r)
}

type scheduleJSON struct {
	Days         []string      `json:"days"` // none without a schedule
	StartsAt     *string       `json:"starts_at"`
	EndsAt       *string       `json:"ends_at"`
	Timezone     string        `json:"timezone"`
	BreakThrough []rules.Topic `json:"break_through"`
	RightNow     string        `json:"right_now"`
}

func (s settingsHandlers) getSchedule(r *request) error {
	return answerSettings(s, r, func(o rules.Overview) scheduleJSON {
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

func (s settingsHandlers) setSchedule(r *request) error {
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
	if err := s.notifier.SetSchedule(r.Ctx, r.User(), notify.Hours(in)); err != nil {
		return err
	}
	return s.getSchedule(r)
}

type pauseJSON struct {
	Until    model.Time `json:"until"`
	RightNow string     `json:"right_now"`
}

func (s settingsHandlers) getPause(r *request, pause notify.Pause) error {
	return answerSettings(s, r, func(o rules.Overview) pauseJSON {
		if until := *pause.End(&o.Settings); until > s.now() {
			return pauseJSON{until, o.Forecast}
		}
		return pauseJSON{0, o.Forecast}
	})
}

func (s settingsHandlers) startPause(r *request, pause notify.Pause) error {
	var in struct {
		Until string `json:"until"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	if _, err := s.notifier.StartPause(r.Ctx, r.User(), pause, in.Until); err != nil {
		return err
	}
	return s.getPause(r, pause)
}

type digestJSON struct {
	At *string `json:"at"`
}

func (s settingsHandlers) getDigest(r *request) error {
	return answerSettings(s, r, func(o rules.Overview) (out digestJSON) {
		if o.HasDailyDigest {
			out.At = new(o.DigestAt.String())
		}
		return out
	})
}

func (s settingsHandlers) setDigest(r *request) error {
	var in digestJSON
	if err := r.decode(&in); err != nil {
		return err
	}
	if err := s.notifier.SetDailyDigest(r.Ctx, r.User(), *cmp.Or(in.At, new(""))); err != nil {
		return err
	}
	return s.getDigest(r)
}

type remindersJSON struct {
	OlderThan *string `json:"older_than"`
}

func (s settingsHandlers) getReminders(r *request) error {
	return answerSettings(s, r, func(o rules.Overview) (out remindersJSON) {
		if o.RemindAfter != 0 {
			out.OlderThan = new(o.RemindAfter.String())
		}
		return out
	})
}

func (s settingsHandlers) setReminders(r *request) error {
	var in remindersJSON
	if err := r.decode(&in); err != nil {
		return err
	}
	if err := s.notifier.SetReminders(r.Ctx, r.User(), *cmp.Or(in.OlderThan, new(""))); err != nil {
		return err
	}
	return s.getReminders(r)
}
