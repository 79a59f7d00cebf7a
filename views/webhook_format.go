package views

import (
	"slices"
	"strconv"
	"strings"

	"belfry/app/chat"
	"belfry/app/input"
	"belfry/app/model"
)

// offeredFormat is one choice of a webhook's format.
type offeredFormat struct {
	format  model.Format
	service *chat.Service // nil unless it is a chat's
	place   string        // its position in the list, from 1. See data-formats in webhook.css
}

// formats are those that the form's owner can have. A listener keeps the one that it has.
func (form WebhookForm) formats() (offered []offeredFormat) {
	if form.IsListener {
		return []offeredFormat{{format: form.Format, place: "1"}}
	}
	for _, format := range input.WebhookFormats() {
		if isRelay := format == model.FormatForge; isRelay && form.Owner.Connection.ID != 0 || !isRelay && !form.Owner.TakesOnlyRelays() {
			offered = append(offered, offeredFormat{format, chat.Of(model.ChatKind(format)), strconv.Itoa(len(offered) + 1)})
		}
	}
	return offered
}

// formatsWhere is the value of data-formats for an element that only some formats show.
func (form WebhookForm) formatsWhere(shows func(offeredFormat) bool) string {
	kept := slices.DeleteFunc(form.formats(), func(f offeredFormat) bool { return !shows(f) })
	return strings.Join(model.Map(kept, func(f offeredFormat) string { return f.place }), " ")
}

func (f offeredFormat) isChat() bool           { return f.service != nil }
func (f offeredFormat) isSigned() bool         { return f.service == nil }
func (f offeredFormat) isRelay() bool          { return f.format == model.FormatForge }
func (f offeredFormat) hasBelfrysEvents() bool { return !f.isRelay() }
func (f offeredFormat) isPublic() bool         { return input.IsPublicFormat(f.format) }

// field is a part of the address as this format words it, if it has that part.
func (f offeredFormat) field(name string) (chat.Field, bool) {
	if f.isRelay() {
		return chat.Field{Label: "URL", Hint: "The receiver's address, as you would give it to the forge."}, name == "url"
	}
	if !f.isChat() {
		return chat.Field{Label: "URL", Placeholder: "https://ci.example.com/belfry"}, name == "url"
	}
	return input.ChatField(f.service, name)
}

func (form WebhookForm) formatsWithField(name string) string {
	return form.formatsWhere(func(f offeredFormat) bool {
		_, has := f.field(name)
		return has
	})
}

// hintWithExample holds the example too, since all formats share one input and so one placeholder.
func hintWithExample(f chat.Field) string {
	if f.Placeholder == "" {
		return f.Hint
	}
	return strings.TrimSuffix("Like "+f.Placeholder+" · "+f.Hint, " · ")
}

func formatLabel(format model.Format) string {
	if service := chat.Of(model.ChatKind(format)); service != nil {
		return service.Label
	}
	return map[model.Format]string{model.FormatJSON: "JSON", model.FormatForm: "Form", model.FormatForge: "Relay"}[format]
}

func (form WebhookForm) formatOptions() []Option {
	return model.Map(form.formats(), func(f offeredFormat) Option {
		if f.isRelay() {
			return Option{string(f.format), "Relay: " + form.forgeName() + "'s own webhooks"}
		}
		return Option{string(f.format), formatLabel(f.format)}
	})
}

func (form WebhookForm) formatHint() string {
	if form.Owner.Connection.ID == 0 {
		return "JSON or a form for a service of your own, or messages to a chat."
	}
	return "JSON or a form for a service of your own, a relay for one that was written for " + form.forgeName() + ", or messages to a chat."
}

func (form WebhookForm) forgeName() string { return form.Owner.Connection.Kind.Label() }
