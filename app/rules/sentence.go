package rules

import (
	"cmp"
	"slices"
	"strings"

	"belfry/app/model"
)

// Sentence tells of an event to one person: "alice asked you to review #12: Add rate limits".
func Sentence(n model.Notification) string {
	if title := n.Event.Thread.Title; title != "" {
		return Lead(n) + ": " + title
	}
	return Lead(n)
}

// Message tells of an event to nobody in particular: "alice asked bob to review #12: Add rate limits".
func Message(event model.Event) string { return Sentence(model.Notification{Event: event}) }

// Lead is the Sentence without the thread's title.
func Lead(n model.Notification) string { return lead(n, whom(n)) }

func lead(n model.Notification, whom string) string {
	var lead strings.Builder
	for rest := RuleFor(n.Event.Kind).Lead; rest != ""; {
		var text, blank string
		text, rest, _ = strings.Cut(rest, "{")
		blank, rest, _ = strings.Cut(rest, "}")
		lead.WriteString(text + fillBlank(n, whom, blank))
	}
	return lead.String()
}

var verdictWords = map[model.Verdict]string{
	model.Approved:         "approved",
	model.ChangesRequested: "requested changes on",
	model.Commented:        "left review comments on",
}

// fillBlank gives the words for one {blank} of an EventRule's Lead.
func fillBlank(n model.Notification, whom, blank string) string {
	switch blank {
	case "actor":
		return cmp.Or(n.Event.Actor.Login, "Someone")
	case "ref":
		return n.Event.Thread.Ref
	case "whom":
		return whom
	case "verdict":
		return verdictWords[n.Event.Details.Verdict]
	case "check":
		return n.Event.Details.Check
	case "commented":
		if n.Mentioned() {
			return "mentioned " + whom + " in"
		}
		return "commented on"
	}
	return ""
}

func whom(n model.Notification) string {
	if n.Team != "" {
		return "your team " + n.Team
	}
	if n.IsAddressed {
		return "you"
	}
	details := n.Event.Details
	names := slices.Concat(details.Reviewers, details.Assignees)
	for _, team := range details.Teams {
		names = append(names, "team "+team)
	}
	return List(names)
}

// List joins names as a sentence does: "a, b and c".
func List(names []string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " and " + names[last]
}

// Shorten cuts text to limit characters, and marks the cut.
func Shorten(text string, limit int) string {
	if characters := []rune(text); len(characters) > limit {
		return string(characters[:limit-1]) + "…"
	}
	return text
}
