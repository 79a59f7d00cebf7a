package rules

import (
	"strings"

	"belfry/app/model"
)

// Overview is a person's settings, with what they come to at one moment.
type Overview struct {
	Settings
	Batching   Batching
	HasBrowser bool
	Forecast   string
}

// Answer is what a cell comes to for a notification that is, or is not, addressed to the person.
func (o Overview) Answer(cell Cell, addressed bool) Mode {
	if cell.Channel == model.Push && !o.HasBrowser && o.Preferences.Choice(cell) == Default {
		return Off
	}
	return o.Preferences.Mode(cell, addressed)
}

// Forecast says in one sentence how and when a review request made this minute
// would reach a person, given as a listener on each channel.
func Forecast(batching Batching, channels ...Target) string {
	var ways []string
	for _, to := range channels {
		if to.Channel == model.Push && !to.HasAddress {
			continue
		}
		request := Case{CanRead: true, BatchCloses: batching.Closes(to.Now, to.Now)}
		request.Event.Kind, request.CreatedAt = model.ReviewRequested, to.Now
		request.Recipient = model.Recipient{Reason: model.ReasonReviewRequested, IsAddressed: true}
		ways = append(ways, to.way(Decide(to, request)))
	}
	return "A review request made now would reach your inbox at once, " + strings.Join(ways, ", ") + "."
}

func (to Target) way(d Decision) string {
	by := "by " + to.Channel.Word()
	switch d.Status {
	case model.Sent:
		return "and " + by + " at once"
	case model.Skipped:
		return "but not " + by + " (" + strings.ToLower(d.Sentence[:1]) + d.Sentence[1:] + ")"
	case model.Held:
		return "and " + by + " " + strings.TrimPrefix(d.Sentence, heldUntil)
	default:
		return "and " + by + " " + to.when(d.Until) + ", in a digest"
	}
}
