package input

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"belfry/app/model"
	"belfry/app/rules"
)

// ParseUntil reads the end of a mute or a pause: a time, a date, a duration such
// as 2h or 3d, "tomorrow" or "next week". A day means its morning, and a time
// without an offset is in zone. No text, or "forever", gives none.
func ParseUntil(field, text string, now model.Time, zone *time.Location) (model.Time, error) {
	plain := strings.ToUpper(strings.Join(strings.Fields(text), " "))
	if plain == "" || plain == "FOREVER" || plain == "NEVER" {
		return 0, nil
	}
	until, ok := readUntil(plain, now, zone)
	switch {
	case !ok:
		return 0, model.Invalid(field, `%.40q is not a time, a duration such as 2h, or "tomorrow"`, text)
	case until <= now:
		return 0, model.Invalid(field, "%.40q is not in the future", text)
	case until.UTC().Year() > 9000:
		return 0, model.Invalid(field, "%.40q is too far away", text)
	}
	return until, nil
}

func readUntil(text string, now model.Time, zone *time.Location) (model.Time, bool) {
	today := rules.Date(now, zone)
	switch text {
	case "TOMORROW":
		return rules.Morning.On(today.AddDate(0, 0, 1), zone), true
	case "NEXT WEEK":
		return rules.Morning.On(today.AddDate(0, 0, 7-(int(today.Weekday())+6)%7), zone), true
	}
	if span, ok := ReadSpan(text); ok {
		return now.Add(span), true
	}
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return rules.Morning.On(day, zone), true
	}
	return readInstant(text, zone)
}

// ParseSince reads the start of a past period: a time, a date, or how long ago, such as 2h or 3d.
func ParseSince(field, text string, now model.Time, zone *time.Location) (model.Time, error) {
	plain := strings.ToUpper(strings.Join(strings.Fields(text), " "))
	if plain == "" {
		return 0, model.Invalid(field, "a time is required")
	}
	if _, err := time.Parse(time.DateOnly, plain); err == nil {
		plain += "T00:00"
	}
	since, ok := readInstant(plain, zone)
	if span, isSpan := ReadSpan(plain); isSpan {
		since, ok = now.Add(-span.Abs()), true
	}
	if !ok {
		return 0, model.Invalid(field, "%.40q is not a time such as 2026-03-02T09:00:00Z, or a duration such as 2h", text)
	}
	return max(since, 1), nil // zero would mean no time at all
}

func readInstant(text string, zone *time.Location) (model.Time, bool) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if t, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), zone); err == nil {
			return model.At(t), true
		}
	}
	return 0, false
}

var daysOrWeeks = regexp.MustCompile(`^(\d{1,4})([dw])$`)

// ReadSpan reads a Go duration, or a number of days or weeks.
func ReadSpan(text string) (time.Duration, bool) {
	text = strings.ToLower(strings.Join(strings.Fields(text), ""))
	if match := daysOrWeeks.FindStringSubmatch(text); match != nil {
		days, _ := strconv.Atoi(match[1])
		if match[2] == "w" {
			days *= 7
		}
		return time.Duration(days) * 24 * time.Hour, true
	}
	span, err := time.ParseDuration(text)
	return span, err == nil
}

// ParseAge reads how old a review request must be before a reminder lists it.
func ParseAge(field, text string) (time.Duration, error) {
	age, ok := ReadSpan(text)
	if !ok || age < time.Second {
		return 0, model.Invalid(field, "%.40q is not an age such as 4h or 2d", text)
	}
	return age, nil
}
