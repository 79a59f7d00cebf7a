package views

import (
	"strconv"

	"belfry/app/model"
)

// RulePreviewPart is a preview, or the reason that there is none. It has neither until a filter is typed.
type RulePreviewPart struct {
	Preview    model.RulePreview
	PreviewErr error
}

const previewedThreads = 8

// previewHeadline says what the rule would have done.
func previewHeadline(p model.RulePreview) string {
	on := " on " + Plural(len(p.Threads), "thread")
	switch action := p.Rule.Action; {
	case p.Matched == 0 && (action == "" || action == model.Follow):
		return "Nothing matches."
	case p.Matched == 0:
		return "None of your notifications match."
	case action == "":
		return "It matches " + Plural(p.Matched, "event") + on + "."
	case action == model.Follow:
		return "It would have told you of " + Plural(p.Matched, "event") + on + "."
	case p.Decided == 0:
		return "It matches " + Plural(p.Matched, "notification") + ", but would have changed nothing."
	default:
		return Plural(p.Decided, "notification") + on + " " + wordsOfAction[action].wouldHave + "."
	}
}

// previewDetails accounts for the rest of what matches.
func previewDetails(p model.RulePreview) (details []string) {
	switch isFollowing := p.Rule.Action == "" || p.Rule.Action == model.Follow; {
	case p.Matched == 0 && !isFollowing:
		details = append(details, "This action only decides about what you hear of anyway. To hear of more, choose Follow.")
	case p.Matched > 0 && isFollowing && p.New == 0:
		details = append(details, "You heard of all that anyway.")
	case p.Matched > 0 && isFollowing:
		details = append(details, strconv.Itoa(p.New)+" would have been new to you.")
	}
	if p.Spared > 0 && p.Rule.Action == model.SendAtOnce {
		details = append(details, "Your settings still decide about "+Plural(p.Spared, "notification")+" addressed to you.")
	} else if p.Spared > 0 {
		details = append(details, "It spares "+Plural(p.Spared, "notification")+" addressed to you.")
	}
	if p.TakenEarlier > 0 {
		details = append(details, "A rule above it takes "+Plural(p.TakenEarlier, "notification")+".")
	}
	return details
}
