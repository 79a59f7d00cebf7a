package rules

import (
	"strings"

	"belfry/app/model"
)

// Overview is a person's settings, with their effect at one moment.
type Overview struct {
	Settings
	Addresses
	Batching Batching
	Forecast string
	// Hold says until when mail, push and chat are held, and why. It is empty if they are not.
	Hold      string
	HeldUntil model.Time
	// NextDigest says when the daily digest will bring what comes in now. It is empty if none will.
	NextDigest string
}

// NewOverview works out the effect of someone's settings. It is given that person
// as a target on each channel that they use, of which mail is always one.
func NewOverview(addresses Addresses, batching Batching, targets []Target) Overview {
	o := Overview{Settings: targets[0].Settings, Addresses: addresses, Batching: batching}
	o.Hold, o.HeldUntil = targets[0].describeHold()
	clauses := []string{"A review request made now would reach your inbox at once"}
	for _, to := range targets {
		clauses = append(clauses, to.forecast(batching))
		if to.HasDailyDigest && to.Channel.HasDailyDigest {
			o.NextDigest = to.nextDigest(batching)
		}
	}
	o.Forecast = strings.Join(clauses, ", ") + "."
	return o
}

// EffectiveMode is the mode that a cell gives a notification that is, or is not, addressed to the person.
func (o Overview) EffectiveMode(cell Cell, addressed bool) Mode {
	if !ChannelOf(cell.Channel).IsUsedBy(o.Addresses) && o.Preferences.Choice(cell) == Default {
		return Off
	}
	return o.Preferences.Mode(cell, addressed)
}

// suppose gives the outlook of a notification that is made this minute.
func (to Target) suppose(batching Batching, kind model.EventKind, as model.Recipient) (Case, Outlook) {
	c := Case{CanRead: true}
	c.Event.Kind, c.Recipient, c.Status, c.CreatedAt, c.DueAt = kind, as, model.Pending, to.Now, to.Now
	return c, Foresee(to, batching, []Waiting{{Case: c}}, to.Now)[0]
}

// forecast says, as a clause, how and when a review request made this minute would come on the channel.
func (to Target) forecast(batching Batching) string {
	by, server := "by "+to.Channel.Word, "the "+to.Channel.Word+" server works again"
	request, o := to.suppose(batching, model.ReviewRequested, model.Recipient{Reason: model.ReasonReviewRequested, IsAddressed: true})
	when := to.leaving(o)
	switch {
	case o.Status == model.Skipped:
		_, reason := to.whyNot(request)
		return "but not " + by + " (" + reason + ")"
	case o.LeavesAt < to.Fault.LimitedUntil:
		return "but " + by + " not before " + to.when(to.Fault.LimitedUntil) + ", since the service has asked Belfry to wait"
	case o.LeavesAt == to.Now && to.Fault.IsDown():
		return "but " + by + " only when " + server
	case o.LeavesAt == to.Now && to.Fault.Health() == model.TrafficFailing:
		return "but perhaps not " + by + ", since Belfry's last attempts to send any have failed"
	case o.LeavesAt == to.Now:
		return "and " + by + " at once"
	case o.Status == model.Pending:
		when += ", in a digest"
	}
	if to.Fault.IsDown() {
		when += ", if " + server + " by then"
	}
	return "and " + by + " " + when
}

func (to Target) nextDigest(batching Batching) string {
	to.Preferences = Preferences{{Topic(model.CommentCreated), to.Channel.Name}: Digest}
	_, o := to.suppose(batching, model.CommentCreated, model.Recipient{Reason: model.ReasonWatching})
	if o.Status == model.Skipped {
		return ""
	}
	return "What comes in now leaves " + to.leaving(o) + "."
}

// leaving is when a delivery leaves, and what holds it until then, if anything does.
func (to Target) leaving(o Outlook) string {
	switch {
	case o.Status == model.Held:
		return to.endOfHold(o.Cause, o.LeavesAt)
	case o.MissesHours:
		return to.endOfHold(model.CauseSchedule, o.LeavesAt)
	default:
		return to.when(o.LeavesAt)
	}
}

func (to Target) describeHold() (sentence string, until model.Time) {
	hold := to.hold(false)
	if hold.Until == 0 {
		return "", 0
	}
	sentence = "Mail, push and chat are held until " + to.endOfHold(hold.Cause, hold.Until) + "."
	if len(to.Schedule.BreakThrough) > 0 && to.hold(true).Until != hold.Until {
		sentence += " What you let break through can come sooner."
	}
	return sentence, hold.Until
}
