package rules

import (
	"slices"
	"time"

	"belfry/app/model"
)

// Target is one person on one channel, at one moment.
type Target struct {
	Settings
	Channel      model.Channel
	Now          model.Time
	IsGone       bool // the account is deleted or suspended
	HasAddress   bool // a mail address, or a browser
	IsConfigured bool // this Belfry can send on the channel
}

// Case is one notification, with what is known of it at that moment.
type Case struct {
	model.Delivery
	CanRead        bool
	IsUnsubscribed bool
	IsRead         bool
	Request        model.RequestState // where a review request stands now
	IsAskedAgain   bool               // a later request has a delivery of its own
	BatchCloses    model.Time         // when its thread's batch closes
	InBurst        bool               // it follows a comment that has just left at once
}

// Decision is an outcome, with what decided it and the sentence for the log.
type Decision struct {
	Status   model.DeliveryStatus // Sent means that it may leave now
	Cause    model.Cause
	Sentence string
	Until    model.Time // when to ask again, if it is held or pending
}

// Decide says what becomes of a notification on a channel. Mail, push and every
// page that explains ask here. The first condition that applies wins.
func Decide(to Target, c Case) Decision {
	if cause, sentence := to.objection(c); cause != "" {
		return Decision{Status: model.Skipped, Cause: cause, Sentence: sentence}
	}
	return timing(to, c)
}

// Foresee is the skip that awaits a waiting delivery, if things stay as they are
// until it is due. Nothing is dropped before then, so that a slip can be undone.
func Foresee(to Target, c Case) (_ Decision, isSkipped bool) {
	to.Mutes = slices.DeleteFunc(slices.Clone(to.Mutes), func(m model.Mute) bool { return !m.InForce(c.DueAt) })
	decision := Decide(to, c)
	return decision, decision.Status == model.Skipped
}

// timing is when a notification leaves, if nothing speaks against it then.
func timing(to Target, c Case) Decision {
	immediate := to.Mode(c.Notification, to.Channel) == Immediate && !c.IsReminder
	breaksThrough := immediate && (slices.Contains(to.Schedule.BreakThrough, TopicOf(c.Notification)) ||
		slices.Contains(to.Schedule.BreakThrough, Topic(c.Event.Kind)))
	daily := !immediate && !c.IsReminder && to.HasDailyDigest && to.Channel == model.Email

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
		return leave(model.CauseReminder, "Sent as a reminder")
	case c.Status == model.Held:
		return leave(model.CauseRollUp, "Sent with all that was held")
	case daily:
		return leave(model.CauseDailyDigest, "Sent in your daily digest")
	case (!immediate || c.InBurst) && c.BatchCloses > to.Now:
		return Decision{model.Pending, model.CauseBatch, "Waits for the thread to go quiet, to leave with what follows", c.BatchCloses}
	case !immediate || c.InBurst:
		return leave(model.CauseBatch, "Sent when its batch closed")
	case to.Schedule.Opening(to.Now, to.Zone) > to.Now:
		return leave(model.CauseBreakThrough, "Sent outside your hours, since it is on your break-through list")
	case c.Attempts > 0 || to.Now.Sub(c.CreatedAt) >= time.Minute:
		return leave(model.CauseImmediate, "Sent as soon as it could leave")
	default:
		return leave(model.CauseImmediate, "Sent at once")
	}
}

func leave(cause model.Cause, sentence string) Decision {
	return Decision{Status: model.Sent, Cause: cause, Sentence: sentence}
}

// objection is the first reason not to send at all, if there is one.
func (to Target) objection(c Case) (model.Cause, string) {
	mute, muted := to.MuteOf(c.Event, to.Now)
	switch {
	case to.IsGone:
		return model.CauseGone, "The account is gone or suspended"
	case !c.CanRead:
		return model.CauseNoAccess, "You no longer have access to the thread"
	case !to.HasAddress && to.Channel == model.Email:
		return model.CauseNoAddress, "Your account has no mail address"
	case !to.HasAddress:
		return model.CauseNoBrowser, "You have no browser turned on for push"
	case !to.IsConfigured:
		return model.CauseNotConfigured, to.Channel.Label() + " is not configured on this Belfry"
	case c.IsUnsubscribed:
		return model.CauseUnsubscribed, "You unsubscribed from this thread"
	case muted:
		return model.CauseMuted, to.muted(mute)
	case to.Mode(c.Notification, to.Channel) == Off && (!c.IsReminder || to.Channel != model.Email): // asking for reminders is asking for that mail
		return model.CauseOff, to.off(TopicOf(c.Notification))
	case c.IsReminder && to.RemindAfter == 0:
		return model.CauseOff, "You turned reminders off"
	case c.IsRead && !c.IsReminder:
		return model.CauseRead, "You had already read it"
	case c.Event.Kind == model.ReviewRequested && requestEnd(c) != "":
		return model.CauseRequestOver, requestEnd(c)
	default:
		return "", ""
	}
}

func (to Target) muted(mute model.Mute) string {
	sentence := "You muted "
	switch mute.Subject {
	case model.MuteThread:
		sentence += "this thread"
	case model.MuteBots:
		sentence += "all bots"
	case model.MuteActor:
		sentence += mute.Name
	default:
		sentence += "the " + string(mute.Subject) + " " + mute.Name
	}
	if mute.ExpiresAt != 0 {
		sentence += " until " + to.when(mute.ExpiresAt)
	}
	return sentence
}

func (to Target) off(topic Topic) string {
	if to.Preferences.Choice(Cell{topic, to.Channel}) == Default {
		return to.Channel.Label() + " is off by default for " + topic.words() + " that are not addressed to you"
	}
	return "You turned " + to.Channel.Word() + " off for " + topic.words()
}

func requestEnd(c Case) string {
	switch {
	case c.Request == model.RequestWithdrawn:
		return "The review request was withdrawn"
	case c.Request == model.RequestAnswered:
		return "The review request was already answered"
	case c.Event.Thread.State == model.Merged:
		return "The pull request was merged in the meantime"
	case c.Event.Thread.State == model.Closed:
		return "The pull request was closed in the meantime"
	case c.IsAskedAgain && !c.IsReminder:
		return "A newer review request took its place"
	default:
		return ""
	}
}

const heldUntil = "Held until "

// hold is the decision to wait out a pause and the schedule, or the zero
// Decision if neither is in the way.
func (to Target) hold(breaksThrough bool) Decision {
	until := max(to.Now, to.DNDUntil, to.AwayUntil)
	if !breaksThrough {
		until = to.Schedule.Opening(until, to.Zone)
	}
	cause, why := model.CauseSchedule, ", when your hours begin"
	switch {
	case until == to.Now:
		return Decision{}
	case to.AwayUntil > max(to.Now, to.DNDUntil):
		cause, why = model.CauseAway, ", since you are away"
	case to.DNDUntil > to.Now:
		cause, why = model.CauseDND, ", since do not disturb is on"
	}
	return Decision{model.Held, cause, heldUntil + to.when(until) + why, until}
}

func (to Target) when(t model.Time) string { return When(t, to.Now, to.Zone) }
