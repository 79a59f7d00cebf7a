package input

import (
	"slices"
	"strings"
	"time"

	"belfry/app/model"
	"belfry/app/rules"
)

// ParseClock reads a time of day such as 9:00, 09:00:00, 6pm or 24:00.
func ParseClock(field, text string) (rules.Clock, error) {
	plain := strings.ToLower(strings.Join(strings.Fields(text), ""))
	if plain == "24:00" || plain == "24:00:00" {
		return rules.Midnight, nil
	}
	for _, layout := range []string{"15:04", "15:04:05", "3:04pm", "3pm"} {
		if t, err := time.Parse(layout, plain); err == nil {
			return rules.Clock(t.Hour()*60 + t.Minute()), nil
		}
	}
	return 0, model.Invalid(field, "%.40q is not a time of day; write it like 09:00", text)
}

// parseDays reads one or more days of the week, each by at least its first three letters.
func parseDays(field string, names []string) (days rules.Days, err error) {
	for _, text := range names {
		name := Keyword(text)
		i := slices.IndexFunc(rules.Week, func(day time.Weekday) bool {
			return len(name) >= 3 && strings.HasPrefix(strings.ToLower(day.String()), name)
		})
		if i < 0 {
			return 0, model.Invalid(field, "%.40q is not a day of the week; write it like mon", text)
		}
		days |= 1 << rules.Week[i]
	}
	if days == 0 {
		return 0, model.Invalid(field, "choose at least one day")
	}
	return days, nil
}

// ParseSchedule checks a schedule as a person wrote it.
func ParseSchedule(days []string, startsAt, endsAt string, breakThrough []string) (s rules.Schedule, err error) {
	if s.Days, err = parseDays("days", days); err != nil {
		return s, err
	}
	if s.Start, err = ParseClock("starts_at", startsAt); err != nil {
		return s, err
	}
	if s.Start == rules.Midnight {
		return s, model.Invalid("starts_at", "24:00 can only be an end; a day starts at 00:00")
	}
	if s.End, err = ParseClock("ends_at", endsAt); err != nil {
		return s, err
	}
	for _, text := range breakThrough {
		topic, err := Choose("break_through", text, rules.Topics...)
		if err != nil {
			return s, err
		}
		if !slices.Contains(s.BreakThrough, topic) {
			s.BreakThrough = append(s.BreakThrough, topic)
		}
	}
	return s, nil
}

// ParsePreference checks a choice for one cell.
func ParsePreference(event, channel, mode string) (cell rules.Cell, choice rules.Mode, err error) {
	if cell.Topic, err = Choose("event", event, rules.Topics...); err != nil {
		return cell, "", err
	}
	if cell.Channel, err = parseChannel(channel); err != nil {
		return cell, "", err
	}
	choice, err = Choose("mode", mode, rules.Off, rules.Immediate, rules.Digest, rules.Default)
	return cell, choice, err
}

// parseChannel also takes the word that the pages use for a channel, such as "mail".
func parseChannel(text string) (model.Channel, error) {
	for _, channel := range rules.Channels {
		if Keyword(text) == channel.Word {
			return channel.Name, nil
		}
	}
	return Choose("channel", text, model.Map(rules.Channels, func(c *rules.Channel) model.Channel { return c.Name })...)
}
