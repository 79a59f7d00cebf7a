package rules

import (
	"slices"
	"strings"
	"time"

	"belfry/app/model"
)

// Target is one person on one channel, at one moment.
type Target struct {
	Settings
	Channel      *Channel
	Now          model.Time
	IsGone       bool               // the account is deleted or suspended
	HasAddress   bool               // the person can be reached on the channel
	IsConfigured bool               // this Belfry can send on the channel
	Fault        model.ChannelFault // it can delay sending, but decides nothing
}

// Case is one notification, with the facts about it that the decision needs.
type Case struct {
	model.Delivery
	CanRead        bool
	IsUnsubscribed bool
	IsRead         bool
	IsUnfollowed   bool // only a follow rule brought it, and that has been changed or deleted
	Ruling         Ruling
	Aftermath
	BatchCloses model.Time // when its thread's batch closes
	InBurst     bool       // it closely follows one of its kind that was sent at once
}

// Decision is an outcome, with what decided it and the sentence for the log.
type Decision struct {
	Status   model.DeliveryStatus // Sent means that it may be sent now
	Cause    model.Cause
	Sentence string
	Until    model.Time // when to ask again, if it is held or pending; Foresee says when it leaves
}

// Decide says what becomes of a notification on a channel. Every channel, and every
// page that explains a delivery, asks here. The first condition that applies wins.
func Decide(to Target, c Case) Decision {
	if cause, reason := to.whyNot(c); cause != "" {
		return Decision{Status: model.Skipped, Cause: cause, Sentence: asSentence(reason)}
	}
	return timing(to, c)
}

// timing says when a notification is sent, provided that it is not skipped then.
func timing(to Target, c Case) Decision {
	if to.awaitsPaths(c) {
		return Decision{model.Pending, model.CausePaths, "Waits for the list of changed files, which one of your rules asks about", c.CreatedAt.Add(model.PathWait)}
	}
	immediate := to.modeOf(c) == Immediate && !c.IsReminder
	breaksThrough := immediate && (slices.Contains(to.Schedule.BreakThrough, TopicOf(c.Notification)) ||
		slices.Contains(to.Schedule.BreakThrough, Topic(c.Event.Kind)))
	daily := !immediate && !c.IsReminder && to.HasDailyDigest && to.Channel.HasDailyDigest
	hold := to.hold(breaksThrough)
	if daily {
		// A hold that ends before the digest is due changes nothing for it.
		if at := to.DigestAt.Next(c.CreatedAt, to.Zone); at > max(to.Now, hold.Until) {
			return Decision{model.Pending, model.CauseDailyDigest, "Waits for your daily digest, " + to.when(at), at}
		}
	}
	switch {
	case hold.Until != 0:
		return hold
	case c.IsReminder:
		return sendNow(model.CauseReminder, "Sent as a reminder")
	case c.Status == model.Held:
		return sendNow(model.CauseRollUp, "Sent with all that was held")
	case daily:
		return sendNow(model.CauseDailyDigest, "Sent in your daily digest")
	case (!immediate || c.InBurst) && c.BatchCloses > to.Now:
		return Decision{model.Pending, model.CauseBatch, "Waits for the thread to go quiet, to leave with what follows", c.BatchCloses}
	case !immediate || c.InBurst:
		return sendNow(model.CauseBatch, "Sent after waiting for the thread to go quiet")
	case to.Schedule.Opening(to.Now, to.Zone) > to.Now:
		return sendNow(model.CauseBreakThrough, "Sent outside your hours, since it is on your break-through list")
	case c.Ruling.Action() == model.SendAtOnce:
		return sendNow(model.CauseRule, "Sent because "+NameOfRule(c.Ruling.Rule.Filter)+" says to send at once")
	case c.Attempts > 0 || to.Now.Sub(c.CreatedAt) >= time.Minute:
		return sendNow(model.CauseImmediate, "Sent as soon as it could leave")
	default:
		return sendNow(model.CauseImmediate, "Sent at once")
	}
}

func (to Target) awaitsPaths(c Case) bool {
	return c.Ruling.AwaitsPaths && to.Now < c.CreatedAt.Add(model.PathWait)
}

// modeOf is the grid's answer, unless a rule decides in its place. No rule brings a reminder.
func (to Target) modeOf(c Case) Mode {
	if c.Ruling.Action() == model.SendAtOnce && !c.IsReminder {
		return Immediate
	}
	return to.Mode(c.Notification, to.Channel.Name)
}

func sendNow(cause model.Cause, sentence string) Decision {
	return Decision{Status: model.Sent, Cause: cause, Sentence: sentence}
}

// hold is the decision to wait until a pause has ended and the person's hours have
// begun, or the zero Decision if neither is in the way.
func (to Target) hold(breaksThrough bool) Decision {
	until := max(to.Now, to.DNDUntil, to.AwayUntil)
	if !breaksThrough {
		until = to.Schedule.Opening(until, to.Zone)
	}
	cause := model.CauseSchedule
	switch {
	case until == to.Now:
		return Decision{}
	case to.AwayUntil > max(to.Now, to.DNDUntil):
		cause = model.CauseAway
	case to.DNDUntil > to.Now:
		cause = model.CauseDND
	}
	return Decision{model.Held, cause, "Held until " + to.endOfHold(cause, until), until}
}

var holdReasons = map[model.Cause]string{
	model.CauseSchedule: "when your hours begin",
	model.CauseAway:     "since you are away",
	model.CauseDND:      "since do not disturb is on",
}

// afterPause words a hold that outlasts its pause, because the pause ends outside the person's hours.
var afterPause = map[model.Cause]string{
	model.CauseAway: "since you are away and come back outside your hours",
	model.CauseDND:  "since do not disturb is on and ends outside your hours",
}

// endOfHold is when a hold ends, and why: "Mon 09:00, when your hours begin".
func (to Target) endOfHold(cause model.Cause, until model.Time) string {
	if cause != model.CauseSchedule && until > max(to.DNDUntil, to.AwayUntil) {
		return to.when(until) + ", " + afterPause[cause]
	}
	return to.when(until) + ", " + holdReasons[cause]
}

func (to Target) when(t model.Time) string { return When(t, to.Now, to.Zone) }

// asSentence gives a clause its capital letter.
func asSentence(clause string) string { return strings.ToUpper(clause[:1]) + clause[1:] }
