package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// MaxWebhooks is how many webhooks one repository or organization may have.
const MaxWebhooks = 100

// WebhookPathWait is how long an event waits for the paths that a webhook's filter asks about.
const WebhookPathWait = 10 * time.Minute

// WebhookID identifies a webhook.
type WebhookID = ID[Webhook]

// AllEvents in a webhook's list stands for every event, future ones included.
const AllEvents EventKind = "*"

// WebhookEvents are the events that a webhook sends. None means none.
type WebhookEvents []EventKind

// SplitEvents is the opposite of Join.
func SplitEvents(stored string) WebhookEvents {
	return Map(strings.Fields(stored), func(name string) EventKind { return EventKind(name) })
}

// Join gives them as they are stored.
func (e WebhookEvents) Join() string {
	return strings.Join(Map(e, func(kind EventKind) string { return string(kind) }), " ")
}

// Has tells whether the event is to be sent.
func (e WebhookEvents) Has(kind EventKind) bool {
	return slices.Contains(e, AllEvents) || slices.Contains(e, kind)
}

// WebhookState is how a webhook is doing.
type WebhookState string

// The states of a webhook.
const (
	WebhookHealthy  WebhookState = "healthy"
	WebhookFailing  WebhookState = "failing"
	WebhookProbing  WebhookState = "probing"  // the breaker is open
	WebhookOff      WebhookState = "off"      // by a person
	WebhookDisabled WebhookState = "disabled" // by Belfry
)

// Webhook is an endpoint that events are posted to, without its secrets.
type Webhook struct {
	ID              WebhookID
	Owner           WebhookOwner
	URL             string // with any credentials redacted
	Events          WebhookEvents
	Filter          string // empty for none
	Format          Format
	HasToken        bool
	Room            string
	IsPrivateShown  bool             // even on a service where anyone can read it
	Reminder        *WebhookReminder // nil for none
	ReadyAt         Time             // when a chat service's rate limit next lets a message through
	HeaderNames     []string         // of its extra headers, sorted
	IsOrdered       bool
	IsInsecure      bool
	IsActive        bool
	DisabledBecause string
	Failures        int64 // in a row
	Problem         string
	ProbeAt         Time      // set while the breaker is open
	Listener        *Listener // nil unless `belfry listen` fetches its deliveries
	CreatorLogin    string    // of whoever chose its URL
	IsOrphaned      bool      // it is on, and they no longer administer it
	CreatedAt       Time
}

// Path is the webhook's page.
func (w Webhook) Path() string { return "/webhooks/" + w.ID.String() }

// IsRelay tells whether it passes on a forge's own webhooks.
func (w Webhook) IsRelay() bool { return w.Format == FormatForge }

// Creator names whoever chose the webhook's URL.
func (w Webhook) Creator() string { return cmp.Or(w.CreatorLogin, "someone whose account was deleted") }

// IsUnattended tells whether it is a listener whose command is not running.
func (w Webhook) IsUnattended() bool { return w.Listener != nil && !w.Listener.IsConnected }

// MayBeChangedBy tells whether an administrator of its owner may do more than switch it on or off, or delete it.
func (w Webhook) MayBeChangedBy(user User) bool {
	return w.Listener == nil || w.Listener.UserID == user.ID
}

// State is how the webhook is doing.
func (w Webhook) State() WebhookState {
	switch {
	case w.DisabledBecause != "":
		return WebhookDisabled
	case !w.IsActive:
		return WebhookOff
	case w.ProbeAt != 0:
		return WebhookProbing
	case w.Failures > 0:
		return WebhookFailing
	default:
		return WebhookHealthy
	}
}

// Summary says the state in words.
func (w Webhook) Summary() string {
	switch state := w.State(); {
	case state == WebhookDisabled:
		return "Belfry switched it off because " + w.DisabledBecause
	case state == WebhookOff:
		return "Switched off"
	case w.IsUnattended():
		return "Not connected"
	case state == WebhookHealthy && w.Listener != nil:
		return "Connected"
	case state == WebhookHealthy:
		return "Healthy"
	case w.Failures == 1:
		return "The last attempt failed. " + w.Problem
	default:
		return fmt.Sprintf("%d failures in a row. %s", w.Failures, w.Problem)
	}
}

// WebhookActivity is a webhook with the figures that its pages show.
type WebhookActivity struct {
	Webhook
	Days             []WebhookDay // oldest first, ending with today
	Waiting          int64
	AwaitingPaths    int64 // events that are not deliveries yet
	AwaitsFirstEvent bool  // it is a relay for a name from which nothing has come
	Recoverable      int64
	RecoverableSince Time
}

// WebhookDay counts the attempts of one day in the reader's zone.
type WebhookDay struct {
	Noon              Time
	Succeeded, Failed int64
}

// Ping is the event that tries a webhook out. It has no thread and reaches no person.
const Ping EventKind = "ping"
