package input

import (
	"cmp"
	"strings"

	"belfry/app/model"
	"belfry/app/rules"
)

// Reminder is a chat webhook's reminder as someone gave it. A nil field leaves that part unchanged.
type Reminder struct {
	Days      *[]string `json:"days"`
	At        *string   `json:"at"`
	Timezone  *string   `json:"timezone"`
	OlderThan *string   `json:"older_than"`
}

// ParseReminder applies in to the schedule that a webhook has, which may be none. ownZone is for one that names no time zone.
func ParseReminder(in Reminder, s rules.RoomSchedule, ownZone string) (_ rules.RoomSchedule, err error) {
	if in.At == nil && !s.IsSet() {
		in.At = new("")
	}
	if s.Days, err = parseDays("reminder.days", *cmp.Or(in.Days, new(s.Days.Names()))); err != nil {
		return s, err
	}
	if s.At, err = parseReminderTime(*cmp.Or(in.At, new(s.At.String()))); err != nil {
		return s, err
	}
	zone := strings.TrimSpace(*cmp.Or(in.Timezone, &s.Timezone))
	if s.Timezone, err = parseZone("reminder.timezone", cmp.Or(zone, ownZone, "UTC")); err != nil || in.OlderThan == nil {
		return s, err
	}
	if age, ok := ReadSpan(cmp.Or(strings.TrimSpace(*in.OlderThan), "0")); ok && age == 0 {
		s.OlderThan = 0
		return s, nil
	}
	s.OlderThan, err = ParseAge("reminder.older_than", *in.OlderThan)
	return s, err
}

func parseReminderTime(text string) (rules.Clock, error) {
	const field = "reminder.at"
	if strings.TrimSpace(text) == "" {
		return 0, model.Invalid(field, "a time of day is required; write it like 09:00")
	}
	at, err := ParseClock(field, text)
	if at == rules.Midnight {
		return 0, model.Invalid(field, "24:00 is the end of a day; a day starts at 00:00")
	}
	return at, err
}
