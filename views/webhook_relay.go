package views

import (
	"slices"
	"strings"

	"belfry/app/model"
	"belfry/app/relay"
)

// commonEvents are those that most receivers ask for, under the names of all three forges.
var commonEvents = []model.EventKind{
	"push", "tag_push", "create", "delete", "pull_request", "merge_request", "pull_request_review",
	"issues", "issue", "issue_comment", "note", "pipeline", "job", "release",
}

// relayChoices are a forge's events as the form offers them.
type relayChoices struct {
	common, more, restricted []relay.EventType
	unlisted                 string // those that are chosen and have no box
}

func (form WebhookForm) relayChoices() (choices relayChoices) {
	forge := relay.Of(form.Owner.Connection.Kind)
	for _, event := range forge.Events {
		switch {
		case event.IsRestricted:
			choices.restricted = append(choices.restricted, event)
		case slices.Contains(commonEvents, event.Name):
			choices.common = append(choices.common, event)
		default:
			choices.more = append(choices.more, event)
		}
	}
	var unlisted []string
	for _, name := range form.Events {
		if _, isListed := forge.Event(name); !isListed && name != model.AllEvents && form.Format == model.FormatForge {
			unlisted = append(unlisted, string(name))
		}
	}
	choices.unlisted = strings.Join(unlisted, ", ")
	return choices
}

func (form WebhookForm) isNamed(event relay.EventType) bool {
	return slices.Contains(form.Events, event.Name)
}

// forField asks which part of a connection or an organization a new relay is for.
func (form WebhookForm) forField() (field Field, isAsked bool) {
	field = Field{Name: "for", Label: "Only for this repository", Value: form.For, Autocomplete: "off", Placeholder: form.Owner.Name() + "/api"}
	field.Hint = "Its name or its URL, even if it has yet to send an event. Leave it empty for all of " + form.Owner.Name() + "."
	if form.Owner.IsWholeConnection() {
		field.Label, field.Placeholder = "Only for this repository or organization", "acme/api"
	}
	return field, form.IsNew && !strings.Contains(form.Owner.Slug(), "/")
}
