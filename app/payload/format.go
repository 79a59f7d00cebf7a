package payload

import (
	"encoding/json"
	"net/url"
	"strings"
	"time"

	"belfry/app/chat"
	"belfry/app/model"
)

// Render writes a stored envelope in a webhook's format. The same input always
// gives the same bytes. Chat messages link to baseURL when there is no forge to link to.
func Render(format model.Format, stored []byte, baseURL string) (contentType string, body []byte, err error) {
	switch format {
	case model.FormatForm:
		return "application/x-www-form-urlencoded", []byte("payload=" + url.QueryEscape(string(stored))), nil
	case model.FormatSlack, model.FormatDiscord:
		var envelope Envelope
		if err := json.Unmarshal(stored, &envelope); err != nil {
			return "", nil, err
		}
		return "application/json", chat.Of(model.ChatKind(format)).Write(model.ChatAddress{}, chatOf(envelope, baseURL)).Body, nil
	default:
		return "application/json", stored, nil
	}
}

func chatOf(e Envelope, baseURL string) model.ChatMessage {
	at, _ := time.Parse(time.RFC3339, e.DeliveredAt)
	m := model.ChatMessage{Title: "Belfry", URL: baseURL, Items: []model.ChatItem{{Text: e.Message}}, Event: e.Event, At: model.At(at)}
	if e.Repository != nil {
		// People read the forge's own name: acme@corp/tools~cli is acme/tools/cli.
		owner, _, _ := strings.Cut(e.Repository.Owner, "@")
		m.Title, m.URL = owner+"/"+strings.ReplaceAll(e.Repository.Name, "~", "/"), baseURL+e.Repository.URL
	}
	if e.Subject != nil {
		m.URL = baseURL + e.Subject.URL
		if forge := e.Subject.ForgeURL; forge != nil && len(*forge) < 500 {
			m.URL = *forge
		}
	}
	return m
}
