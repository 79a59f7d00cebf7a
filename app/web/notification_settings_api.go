package web

import (
	"cmp"
	"net/http"

	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/app/rules"
)

func (s *Server) notificationSettingsAPIRoutes(r routes) {
	n := r.api.under("/user/notifications")
	n.GET("/preferences", s.apiPreferences)
	n.PUT("/preferences", s.apiSetPreference)

	n.GET("/schedule", s.apiSchedule)
	n.PUT("/schedule", s.apiSetSchedule)
	n.DELETE("/schedule", func(r *request) error { return r.done(s.hub.RemoveSchedule(r.ctx, r.user())) })

	for _, pause := range []notify.Pause{notify.DoNotDisturb, notify.Away} {
		n.GET("/"+string(pause), func(r *request) error { return s.apiPause(r, pause) })
		n.PUT("/"+string(pause), func(r *request) error { return s.apiStartPause(r, pause) })
		n.DELETE("/"+string(pause), func(r *request) error { return r.done(s.hub.EndPause(r.ctx, r.user(), pause)) })
	}

	n.GET("/digest", s.apiDigest)
	n.PUT("/digest", s.apiSetDigest)
	n.DELETE("/digest", func(r *request) error { return r.done(s.hub.RemoveDailyDigest(r.ctx, r.user())) })

	n.GET("/reminders", s.apiReminders)
	n.PUT("/reminders", s.apiSetReminders)
	n.DELETE("/reminders", func(r *request) error { return r.done(s.hub.RemoveReminders(r.ctx, r.user())) })
}

// answerSettings answers with one part of the caller's settings as they are now.
func answerSettings[T any](r *request, part func(rules.Overview) T) error {
	overview, err := r.server.hub.NotificationSettings(r.ctx, r.user())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, part(overview))
}

type preferenceJSON struct {
	Event   rules.Topic   `json:"event"`
	Channel model.Channel `json:"channel"`
	Mode    rules.Mode    `json:"mode"`
	// What the mode comes to for a notification that is addressed to the person, and for any other.
	Addressed rules.Mode `json:"when_addressed"`
	Otherwise rules.Mode `json:"otherwise"`
}

func (s *Server) apiPreferences(r *request) error {
	return answerSettings(r, func(o rules.Overview) (list listJSON[preferenceJSON]) {
		for _, topic := range rules.Topics {
			for _, channel := range model.Channels {
				cell := rules.Cell{Topic: topic, Channel: channel}
				list.Items = append(list.Items, preferenceJSON{topic, channel, o.Preferences.Choice(cell), o.Answer(cell, true), o.Answer(cell, false)})
			}
		}
		return list
	})
}

func (s *Server) apiSetPreference(r *request) error {
	var in struct {
		Event   string `json:"event"`
		Channel string `json:"channel"`
		Mode    string `json:"mode"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	if err := s.hub.SetPreference(r.ctx, r.user(), in.Event, in.Channel, in.Mode); err != nil {
		return err
	}
	return s.apiPreferences(r)
}

type scheduleJSON struct {
	Days         []string      `json:"days"` // none without a schedule
	StartsAt     *string       `json:"starts_at"`
	EndsAt       *string       `json:"ends_at"`
	Timezone     string        `json:"timezone"`
	BreakThrough []rules.Topic `json:"break_through"`
	RightNow     string        `json:"right_now"`
}

func (s *Server) apiSchedule(r *request) error {
	return answerSettings(r, func(o rules.Overview) scheduleJSON {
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

func (s *Server) apiSetSchedule(r *request) error {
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
	if err := s.hub.SetSchedule(r.ctx, r.user(), notify.Hours(in)); err != nil {
		return err
	}
	return s.apiSchedule(r)
}

type pauseJSON struct {
	Until    model.Time `json:"until"`
	RightNow string     `json:"right_now"`
}

func (s *Server) apiPause(r *request, pause notify.Pause) error {
	return answerSettings(r, func(o rules.Overview) pauseJSON {
		if until := *pause.End(&o.Settings); until > s.hub.Now() {
			return pauseJSON{until, o.Forecast}
		}
		return pauseJSON{0, o.Forecast}
	})
}

func (s *Server) apiStartPause(r *request, pause notify.Pause) error {
	var in struct {
		Until string `json:"until"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	if _, err := s.hub.StartPause(r.ctx, r.user(), pause, in.Until); err != nil {
		return err
	}
	return s.apiPause(r, pause)
}

type digestJSON struct {
	At *string `json:"at"`
}

func (s *Server) apiDigest(r *request) error {
	return answerSettings(r, func(o rules.Overview) (out digestJSON) {
		if o.HasDailyDigest {
			out.At = new(o.DigestAt.String())
		}
		return out
	})
}

func (s *Server) apiSetDigest(r *request) error {
	var in digestJSON
	if err := r.decode(&in); err != nil {
		return err
	}
	if err := s.hub.SetDailyDigest(r.ctx, r.user(), *cmp.Or(in.At, new(""))); err != nil {
		return err
	}
	return s.apiDigest(r)
}

type remindersJSON struct {
	OlderThan *string `json:"older_than"`
}

func (s *Server) apiReminders(r *request) error {
	return answerSettings(r, func(o rules.Overview) (out remindersJSON) {
		if o.RemindAfter != 0 {
			out.OlderThan = new(o.RemindAfter.String())
		}
		return out
	})
}

func (s *Server) apiSetReminders(r *request) error {
	var in remindersJSON
	if err := r.decode(&in); err != nil {
		return err
	}
	if err := s.hub.SetReminders(r.ctx, r.user(), *cmp.Or(in.OlderThan, new(""))); err != nil {
		return err
	}
	return s.apiReminders(r)
}
