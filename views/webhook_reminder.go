package views

import (
	"slices"
	"time"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/rules"
)

// ReminderForm is a webhook's reminder as it stands in the form.
type ReminderForm struct {
	IsOn                    bool
	Days                    []string
	At, Timezone, OlderThan string
}

var workdays = []string{"mon", "tue", "wed", "thu", "fri"}

// ReminderFormOf fills the form with a webhook's reminder, or with a usual one if it has none.
func ReminderFormOf(r *model.WebhookReminder, user model.User) ReminderForm {
	if r == nil {
		return ReminderForm{Days: workdays, At: "09:00", Timezone: user.Timezone, OlderThan: oneDay.String()}
	}
	return ReminderForm{IsOn: true, Days: r.Days, At: r.At, Timezone: r.Timezone, OlderThan: r.OlderThan.String()}
}

func (f ReminderForm) ageOptions() []Option {
	chosen, _ := input.ReadSpan(f.OlderThan)
	return append([]Option{{time.Duration(0).String(), "Of any age"}}, ageOptions(chosen)...)
}

// reminderWords says when a reminder comes and what it lists.
func reminderWords(r model.WebhookReminder) string {
	days := "On " + rules.List(model.Map(r.Days, capitalized))
	if len(r.Days) == len(rules.Week) {
		days = "Every day"
	} else if slices.Equal(r.Days, workdays) {
		days = "Monday to Friday"
	}
	requests := "the open review requests"
	if r.OlderThan != 0 {
		requests = "the review requests older than " + spanWords(r.OlderThan)
	}
	return days + " at " + r.At + " (" + r.Timezone + "), it lists " + requests + "."
}
