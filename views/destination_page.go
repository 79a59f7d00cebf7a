package views

import (
	"net/url"
	"slices"
	"strings"

	"belfry/app/chat"
	"belfry/app/model"
)

// DestinationsPage is what /settings/chat shows.
type DestinationsPage struct {
	Destinations []model.Destination
	SlackBot     model.SlackBot
	Adding       *chat.Service // whose form is open, if any
	RefusedForm
	RefusedID model.DestinationID // the destination that the refused form is about, if any
}

// formOf is the refused form, if it is about d.
func (p DestinationsPage) formOf(d model.Destination) RefusedForm {
	if p.RefusedID == d.ID {
		return p.RefusedForm
	}
	return RefusedForm{}
}

// errOfNew is the refusal of the form that adds a destination, or of one whose destination has gone.
func (p DestinationsPage) errOfNew() error {
	if slices.ContainsFunc(p.Destinations, func(d model.Destination) bool { return d.ID == p.RefusedID }) {
		return nil
	}
	return p.errBeside("slack")
}

func (p DestinationsPage) offersSlackDM() bool {
	return p.SlackBot.IsSet() && !slices.ContainsFunc(p.Destinations, func(d model.Destination) bool { return d.Kind == model.SlackDM })
}

// servicesWithForms are those whose address a person types.
func servicesWithForms() []*chat.Service {
	return slices.DeleteFunc(slices.Clone(chat.Services), func(s *chat.Service) bool { return s.UsesBot })
}

func fieldNames(service *chat.Service) []string {
	return append(model.Map(service.Fields, func(f chat.Field) string { return f.Name }), "name")
}

// addressField is a part of an address as a form asks for it. A token is never written into a page.
func addressField(f chat.Field, form, value string) Field {
	field := Field{Name: f.Name, ID: form + "-" + f.Name, Label: f.Label, Hint: f.Hint, Placeholder: f.Placeholder, Value: value, Autocomplete: "off", Required: !f.IsOptional}
	if f.Name == "token" {
		field.Type, field.Value = "password", ""
	}
	if f.IsOptional {
		field.Label += " (optional)"
	}
	return field
}

// replacementField is addressField for a destination that has an address already.
func replacementField(f chat.Field, d model.Destination, form RefusedForm) Field {
	field := addressField(f, destinationID(d), form.value("address", f.Name, ""))
	field.Label, field.Required, field.Placeholder = f.Label, false, "Unchanged"
	if f.Name == "token" && !d.HasToken {
		field.Placeholder = "None"
	} else if f.Name == "token" {
		field.Hint = strings.TrimSpace(field.Hint + " If you change the server, give it again: the stored one is never sent to another.")
	}
	return field
}

func destinationID(d model.Destination) string { return "destination-" + d.ID.String() }

func destinationPath(d model.Destination) string { return model.DestinationsPath + "/" + d.ID.String() }

// destinationPlace is as much of where a destination is as may be shown.
func destinationPlace(d model.Destination) string {
	parts := []string{chat.Of(d.Kind).Label}
	if address, err := url.Parse(d.URL); err == nil && address.Host != "" {
		parts = append(parts, address.Host)
	}
	if d.Room != "" && d.Kind != model.SlackDM {
		parts = append(parts, d.Room)
	}
	return strings.Join(parts, " · ")
}

// stateOfDestination says whether a destination is on, and how its last attempt went.
func stateOfDestination(c Chrome, d model.Destination) (tone Tone, heading, detail string) {
	switch {
	case d.FailedAt != 0:
		detail = "The last attempt failed " + c.Relative(d.FailedAt) + ": " + d.Problem + "."
	case d.SucceededAt != 0:
		detail = "The last message was delivered " + c.Relative(d.SucceededAt) + "."
	default:
		detail = "Nothing has been sent here yet."
	}
	switch {
	case d.DisabledBecause != "" && d.FailedAt != 0:
		return Bad, "Belfry switched it off.", detail + " Fix that or change the address, and switch it on again."
	case !d.IsActive:
		return Muted, "It is switched off.", detail
	case d.ProbeAt != 0:
		return Warn, "Messages wait until it is back.", detail
	case d.FailedAt != 0:
		return Warn, "", detail
	case d.SucceededAt != 0:
		return Good, "It works.", detail
	default:
		return Muted, "", detail
	}
}

func privateHint(service *chat.Service) string {
	if service.IsPublic {
		return "Turn this on only if the topic is protected, since anyone who knows its name can read it otherwise."
	}
	return "Turn this off if others can read along. A message then gives only a number, such as #12."
}

// RemoveDestinationQuestion is asked before a destination is removed.
func RemoveDestinationQuestion(d model.Destination) Question {
	return Question{
		Title:   "Remove " + d.Name + "?",
		Effects: []string{"Belfry forgets its address, and does not send what waits for it. Your inbox stays as it is.", "To stop it for a while, cancel and switch it off instead."},
		Yes:     "Remove the destination", Back: model.DestinationsPath,
	}
}
