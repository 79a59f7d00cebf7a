package input

import (
	"slices"

	"belfry/app/chat"
	"belfry/app/model"
)

// WebhookFormats lists the formats in the order in which they are offered.
func WebhookFormats() []model.Format {
	formats := []model.Format{model.FormatJSON, model.FormatForm, model.FormatForge}
	for _, service := range chat.Services {
		if !service.UsesBot {
			formats = append(formats, model.Format(service.Kind))
		}
	}
	return formats
}

// ParseWebhookFormat reads a webhook's content_type.
func ParseWebhookFormat(text string) (model.Format, error) {
	switch Keyword(text) {
	case "", "application/json":
		return model.FormatJSON, nil
	case "application/x-www-form-urlencoded":
		return model.FormatForm, nil
	}
	return Choose("content_type", text, WebhookFormats()...)
}

// IsPublicFormat tells whether a format is that of a service on which anyone can read what is sent.
func IsPublicFormat(format model.Format) bool {
	service := chat.Of(model.ChatKind(format))
	return service != nil && service.IsPublic
}

// ChatField is the field of that name, if a service asks for it. The service may be nil.
func ChatField(service *chat.Service, name string) (chat.Field, bool) {
	if service != nil {
		if i := slices.IndexFunc(service.Fields, func(f chat.Field) bool { return f.Name == name }); i >= 0 {
			return service.Fields[i], true
		}
	}
	return chat.Field{}, false
}
