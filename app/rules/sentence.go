package rules

import (
	"cmp"
	"fmt"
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

// OfLine is the notification that words a line of the inbox. The line stands
// for all the checks that have failed, where an event tells of only one.
func OfLine(line model.InboxLine) model.Notification {
	n := line.Notification
	if line.Taker != "" || n.Event.Thread.State != model.Open { // "Nobody is on it" is no longer true.
		n.Event.Details.IsEscalation = false
	}
	if n.Event.Details.Failing > 1 {
		n.Event.Details.Check = failingChecks(n.Event.Details)
	}
	return n
}

// failingChecks names the first of the failing checks, and counts the rest.
func failingChecks(details model.Details) string {
	if details.Failing > 1 {
		return fmt.Sprintf("%s and %d more", details.FirstFailing, details.Failing-1)
	}
	return details.FirstFailing
}

func lead(n model.Notification, whom string) string {
	var lead strings.Builder
	rule := RuleFor(n.Event.Kind)
	if n.Event.Actor.Login == "" {
		rule.Lead = cmp.Or(rule.LeadWithoutActor, rule.Lead)
	}
	for rest := rule.Lead; rest != ""; {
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
	switch details := n.Event.Details; blank {
	case "actor":
		return cmp.Or(n.Event.Actor.Login, "Someone")
	case "ref":
		if n.Event.Thread.Kind == model.Commit {
			return "commit " + n.Event.Thread.Ref
		}
		return n.Event.Thread.Ref
	case "whom":
		return whom
	case "verdict":
		return verdictWords[details.Verdict]
	case "check":
		return details.Check
	case "commented":
		if n.Mentioned() {
			return "mentioned " + whom + " in"
		}
		return "commented on"
	case "dismissed":
		return dismissed(n)
	case "update":
		if n.Event.Thread.Kind == model.Other {
			return n.Event.Thread.Ref
		}
		return cmp.Or(details.Lead, "New activity on") + " " + fillBlank(n, whom, "ref")
	case "cause":
		if details.Cause != "" {
			return " because " + details.Cause
		}
	case "untaken":
		if details.IsEscalation {
			return "Nobody is on it, and "
		}
	case "since":
		if details.SHA != "" {
			return " since " + model.ShortSHA(details.SHA) + " (" + failingChecks(details) + ")"
		}
	}
	return ""
}

// dismissed says what the actor did to whose review.
func dismissed(n model.Notification) string {
	switch reviewer := List(n.Event.Details.Reviewers); {
	case reviewer == n.Event.Actor.Login:
		return "withdrew their"
	case n.IsAddressed && n.Reason != model.ReasonAuthor:
		return "dismissed your"
	default:
		return "dismissed " + reviewer + "'s"
	}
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
