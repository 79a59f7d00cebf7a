package views

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"belfry/app/model"
	"belfry/app/rules"
)

// NotificationSettingsPath is the page, and the start of its forms' addresses.
const NotificationSettingsPath = "/settings/notifications"

// NotificationSettingsPage is what /settings/notifications shows.
type NotificationSettingsPage struct {
	rules.Overview
	Held            int                      // how many notifications are held
	Failures        map[model.Channel]string // why the last message failed, on each channel where it did
	Browsers        []model.Browser
	Destinations    []model.Destination
	HasMailExcerpts bool
	PushKey         string // empty while push is not configured
	RefusedForm
	Rules int // how many the person has
}

// hours is the schedule, or the usual one to start from.
func (p NotificationSettingsPage) hours() rules.Schedule {
	if p.Schedule.IsSet() {
		return p.Schedule
	}
	const mondayToFriday = 0b0111110
	return rules.Schedule{Days: mondayToFriday, Start: 9 * 60, End: 18 * 60}
}

func (p NotificationSettingsPage) modeOptions(cell rules.Cell) []Option {
	rule, defaults := cell.Topic.Rule(), rules.Overview{Addresses: p.Addresses}
	mine, others := defaults.EffectiveMode(cell, true), defaults.EffectiveMode(cell, false)
	usual := modeLabel(others)
	switch {
	case rule.Reach == rules.AddressedOnly:
		usual = modeLabel(mine)
	case (rule.ToAuthor || rule.Kind == model.BranchFailed || rule.Kind == model.BranchFixed) && mine != others:
		usual = modeLabel(mine) + "*"
	}
	options := []Option{{string(rules.Default), usual + " (default)"}}
	for _, mode := range rules.Modes {
		options = append(options, Option{string(mode), modeLabel(mode)})
	}
	return options
}

func (p NotificationSettingsPage) digestHint() string {
	hint := "Digest gathers one thread’s news into one message, which is sent once the thread has been quiet for " + spanWords(p.Batching.Quiet) + "."
	if p.HasDailyDigest {
		hint += " Your daily digest is on, so by mail it is gathered until " + p.DigestAt.String() + " each day. " + p.NextDigest
	}
	return hint
}

func mailHint(user model.User) string {
	if user.Email == "" {
		return "Your account has no mail address."
	}
	return "Your address is " + user.Email + "."
}

func modeLabel(mode rules.Mode) string {
	if mode == rules.Immediate {
		return "At once"
	}
	return capitalized(string(mode))
}

func (p NotificationSettingsPage) reminderOptions() []Option {
	return append([]Option{{"off", "Never"}}, ageOptions(p.RemindAfter)...)
}

// ageOptions are the usual ages of the requests that a reminder lists, and the one that is chosen.
func ageOptions(chosen time.Duration) (options []Option) {
	ages := []time.Duration{4 * time.Hour, oneDay, 2 * oneDay, 3 * oneDay, 7 * oneDay}
	if chosen > 0 && !slices.Contains(ages, chosen) {
		ages = append(ages, chosen)
	}
	for _, age := range ages {
		options = append(options, Option{age.String(), "Older than " + spanWords(age)})
	}
	return options
}

func spanWords(d time.Duration) string {
	switch {
	case d%oneDay == 0:
		return Plural(int(d/oneDay), "day")
	case d%time.Hour == 0:
		return Plural(int(d/time.Hour), "hour")
	case d%time.Minute == 0:
		return Plural(int(d/time.Minute), "minute")
	default:
		return d.String()
	}
}

func (p NotificationSettingsPage) digestAt() rules.Clock {
	if p.HasDailyDigest {
		return p.DigestAt
	}
	return cmp.Or(p.hours().Start, rules.Morning)
}

// weekBar is a stretch of a day in the week grid, in percent of its width.
type weekBar struct{ X, Width string }

// weekBars draws the open hours of day, with those that run over from the day before.
func weekBars(s rules.Schedule, day time.Weekday) []weekBar {
	var bars []weekBar
	start, end := s.Shift()
	if s.Days.Has((day+6)%7) && end > rules.Midnight {
		bars = append(bars, weekBar{"0%", dayPercent(end - rules.Midnight)})
	}
	if s.Days.Has(day) {
		bars = append(bars, weekBar{dayPercent(start), dayPercent(min(end, rules.Midnight) - start)})
	}
	return bars
}

func dayPercent(c rules.Clock) string {
	return strconv.FormatFloat(100*float64(c)/float64(rules.Midnight), 'f', 2, 64) + "%"
}

// timeValue is a clock for a time input, which has no 24:00.
func timeValue(c rules.Clock) string { return (c % rules.Midnight).String() }
