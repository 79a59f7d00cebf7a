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

func offeredFormats() (offered []offeredFormat) {
	for i, format := range input.WebhookFormats() {
		offered = append(offered, offeredFormat{format, chat.Of(model.ChatKind(format)), strconv.Itoa(i + 1)})
	}
	return offered
}

// formatsWhere is the value of data-formats for an element that only some formats show.
func formatsWhere(shows func(offeredFormat) bool) string {
	kept := slices.DeleteFunc(offeredFormats(), func(f offeredFormat) bool { return !shows(f) })
	return strings.Join(model.Map(kept, func(f offeredFormat) string { return f.place }), " ")
}

func (f offeredFormat) isChat() bool     { return f.service != nil }
func (f offeredFormat) isEnvelope() bool { return f.service == nil }
func (f offeredFormat) isPublic() bool   { return input.IsPublicFormat(f.format) }

// field is a part of the address as this format words it, if it has that part.
func (f offeredFormat) field(name string) (chat.Field, bool) {
	if f.isEnvelope() {
		return chat.Field{Label: "URL", Placeholder: "https://ci.example.com/belfry"}, name == "url"
	}
	return input.ChatField(f.service, name)
}

func formatsWithField(name string) string {
	return formatsWhere(func(f offeredFormat) bool {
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
	if format == model.FormatForm {
		return "Form"
	}
	return "JSON"
}

func webhookFormatOptions() []Option {
	return model.Map(input.WebhookFormats(), func(format model.Format) Option { return Option{string(format), formatLabel(format)} })
}
