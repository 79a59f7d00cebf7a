package views

import (
	"cmp"
	"slices"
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

func (p NotificationSettingsPage) digestAt() rules.Clock {
	if p.HasDailyDigest {
		return p.DigestAt
	}
	return cmp.Or(p.hours().Start, rules.Morning)
}
