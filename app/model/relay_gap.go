package model

import (
	"slices"
)

// Triggers are the events that are ticked on a forge's own webhook, by the names that relays use. GitHub's may be AllEvents.
type Triggers []EventKind

// TriggersOf takes a forge's names. It sorts them and drops repeats.
func TriggersOf(names ...string) Triggers {
	return Triggers(Map(names, func(name string) EventKind { return EventKind(name) })).With(nil)
}

// ParseTriggers is the opposite of String.
func ParseTriggers(text string) Triggers { return Triggers(SplitEvents(text)).With(nil) }

// Names gives them as plain texts.
func (t Triggers) Names() []string {
	return Map(t, func(name EventKind) string { return string(name) })
}

func (t Triggers) String() string { return WebhookEvents(t).Join() }

// Has tells whether the webhook sends an event.
func (t Triggers) Has(name EventKind) bool { return WebhookEvents(t).Has(name) }

// With gives those of both lists, sorted.
func (t Triggers) With(more Triggers) Triggers {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(t, more))))
}

// Without leaves out those that the other list has.
func (t Triggers) Without(other Triggers) Triggers {
	return slices.DeleteFunc(slices.Clone(t), other.Has)
}

// Within keeps only those that the other list has.
func (t Triggers) Within(other Triggers) Triggers { return t.Without(t.Without(other)) }

// RelayGap is what a relay asks for and may not get, because the forge does not send it to Belfry.
type RelayGap struct {
	// Needed is what must be ticked on the forge for the events that the relay names. It leaves out what "*" stands for.
	Needed Triggers
	// Hooks are the forge's webhooks that Belfry has read and found wanting.
	Hooks []HookGap
	// Unchecked says why Belfry does not know what some webhook sends. It is empty if Belfry knows of all.
	Unchecked     UncheckedReason
	UncheckedOrgs []string // empty if that goes for the whole connection
	Unreachable   []UnreachableEvent
}

// MayMend tells whether the person who asked may add some of what is missing.
func (g RelayGap) MayMend() bool {
	return slices.ContainsFunc(g.Hooks, func(hook HookGap) bool { return hook.MayMend })
}

// HookGap is what one organization's webhook lacks for a relay.
type HookGap struct {
	Org         string
	Fault       string // as in ForgeOrg
	IsOnRepos   bool   // each project has a webhook, and at least one of them lacks what is missing
	Missing     Triggers
	Refused     Triggers // those of the missing that the forge did not take when it was asked
	Unavailable Triggers // named by the relay, and not offered by this webhook
	AppURL      string   // set if it is a GitHub App's: the page on which its events are chosen
	MayMend     bool     // something is missing, and the person who asked may add it
}

// UncheckedReason is why Belfry does not know which events a forge's webhook sends.
type UncheckedReason string

// The reasons.
const (
	UncheckedWithoutToken UncheckedReason = "no_token"
	UncheckedUnseen       UncheckedReason = "not_seen" // there is none, the token may not read it, or it has yet to be read
)

// UnreachableEvent is an event that a relay names, and that no change to the forge's webhook is known to bring.
type UnreachableEvent struct {
	Name   EventKind
	Reason UnreachableReason
}

// UnreachableReason is why an event does not reach a relay.
type UnreachableReason string

// The reasons.
const (
	UnknownToForge  UnreachableReason = "unknown"
	OnlyToApps      UnreachableReason = "only_to_apps"
	NotToApps       UnreachableReason = "not_to_apps"
	OnlyToOtherHook UnreachableReason = "other_hook"
	NamesNoRepo     UnreachableReason = "no_repository"
	NamesNoOrg      UnreachableReason = "no_organization"
)
