package input

import (
	"slices"
	"strings"

	"belfry/app/model"
	"belfry/app/rules"
)

// ParseWebhookEvents reads a webhook's list of events, and puts it in the table's order.
func ParseWebhookEvents(field string, names []string) (model.WebhookEvents, error) {
	var chosen model.WebhookEvents
	for _, name := range names {
		kind := model.EventKind(strings.TrimSpace(name))
		// A ping goes to every webhook, so listing it changes nothing.
		if kind != model.AllEvents && Keyword(name) != string(model.Ping) {
			var err error
			if kind, err = ParseEventKind(field, name); err != nil {
				return nil, err
			}
		}
		chosen = append(chosen, kind)
	}
	if slices.Contains(chosen, model.AllEvents) {
		return model.WebhookEvents{model.AllEvents}, nil
	}
	return slices.DeleteFunc(eventKinds(), func(kind model.EventKind) bool { return !chosen.Has(kind) }), nil
}

// ParseEventKind reads an event's name from the input called field.
func ParseEventKind(field, text string) (model.EventKind, error) {
	switch rule := rules.RuleFor(model.EventKind(Keyword(text))); {
	case rule.IsSecret:
		return "", model.Invalid(field, "%s is only for a repository's administrators, and is never sent to a webhook", rule.Kind)
	case rule.Kind != "":
		return rule.Kind, nil
	}
	names := model.Map(eventKinds(), func(kind model.EventKind) string { return string(kind) })
	return "", model.Invalid(field, "%q is not an event; the events are %s", text, strings.Join(names, ", "))
}

func eventKinds() []model.EventKind {
	return model.Map(rules.WebhookEvents, func(rule rules.EventRule) model.EventKind { return rule.Kind })
}
