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
}

// EffectiveMode is the mode that a cell gives a notification that is, or is not, addressed to the person.
func (o Overview) EffectiveMode(cell Cell, addressed bool) Mode {
	if !ChannelOf(cell.Channel).IsUsedBy(o.Addresses) && o.Preferences.Choice(cell) == Default {
		return Off
	}
	return o.Preferences.Mode(cell, addressed)
}

// Forecast says in one sentence how and when a review request made this minute would
// reach a person. It is given that person as a target on each channel that they use.
func Forecast(batching Batching, targets ...Target) string {
	clauses := []string{"A review request made now would reach your inbox at once"}
	for _, to := range targets {
		request := Case{CanRead: true, BatchCloses: batching.Closes(to.Now, to.Now)}
		request.Event.Kind, request.CreatedAt = model.ReviewRequested, to.Now
		request.Recipient = model.Recipient{Reason: model.ReasonReviewRequested, IsAddressed: true}
		clauses = append(clauses, to.forecast(request))
	}
	return strings.Join(clauses, ", ") + "."
}

func (to Target) forecast(c Case) string {
	by := "by " + to.Channel.Word
	switch d := Decide(to, c); d.Status {
	case model.Sent:
		return "and " + by + " at once"
	case model.Skipped:
		_, reason := to.whyNot(c)
		return "but not " + by + " (" + reason + ")"
	case model.Held:
		return "and " + by + " " + to.endOfHold(d.Cause, d.Until)
	default:
		return "and " + by + " " + to.when(d.Until) + ", in a digest"
	}
}
