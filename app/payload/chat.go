package payload

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"belfry/app/model"
	"belfry/app/rules"
)

// maxForgeURL is the longest address on a forge that a message links to. Past it, the link is to Belfry's own page.
const maxForgeURL = 500

// Stored is a payload as a delivery keeps it.
type Stored struct {
	Envelope []byte
	// DiscreetMessage stands in for the envelope's message where anyone can read it. It is empty if nothing in that is private.
	DiscreetMessage string
}

// Chat is what a chat message says of the payload. It links to baseURL where there is no forge to link to.
// If isDiscreet, it leaves out the names and titles of what is private, in its links too.
func (s Stored) Chat(baseURL string, isDiscreet bool) (model.ChatMessage, error) {
	var e Envelope
	if err := json.Unmarshal(s.Envelope, &e); err != nil {
		return model.ChatMessage{}, err
	}
	at, _ := time.Parse(time.RFC3339, e.DeliveredAt)
	m := model.ChatMessage{Title: "Belfry", URL: baseURL, Items: []model.ChatItem{{Text: e.Message}}, Event: e.Event, At: model.At(at)}
	// The repository is asked as well, since a log can hold payloads that have no discreet message.
	hides := isDiscreet && (s.DiscreetMessage != "" || e.Repository != nil && e.Repository.Private)
	switch {
	case e.Event == model.RoomReminder:
		m.Title, m.URL = e.Message, baseURL+"/reviews"
		if hides {
			m.Title = s.DiscreetMessage
		} else if e.Repository != nil {
			m.URL = baseURL + e.Repository.URL
		}
		return withReminderLines(m, e.Details, baseURL, isDiscreet)
	case hides:
		m.Items[0].Text = cmp.Or(s.DiscreetMessage, "There is news in a private repository")
		if e.Subject != nil {
			m.URL = baseURL + rules.OpaquePath(model.Thread{ID: e.Subject.ID})
		}
	case e.Repository != nil:
		// People read the forge's own name: acme@corp/tools~cli is acme/tools/cli.
		owner, _, _ := strings.Cut(e.Repository.Owner, "@")
		m.Title, m.URL = owner+"/"+strings.ReplaceAll(e.Repository.Name, "~", "/"), baseURL+e.Repository.URL
		if e.Subject != nil {
			m.URL = threadLink(baseURL, e.Subject.URL, e.Subject.ForgeURL)
		}
	}
	return m, nil
}

func withReminderLines(m model.ChatMessage, stored json.RawMessage, baseURL string, isDiscreet bool) (model.ChatMessage, error) {
	var details reminderDetails
	if err := json.Unmarshal(stored, &details); err != nil {
		return m, err
	}
	m.More = details.Total - len(details.Lines)
	m.Items = model.Map(details.Lines, func(line reminderLine) model.ChatItem {
		if isDiscreet && line.Discreet != nil {
			return model.ChatItem{Text: line.Discreet.Text, Note: line.Discreet.Note, URL: baseURL + rules.OpaquePath(model.Thread{ID: line.ThreadID})}
		}
		return model.ChatItem{Text: line.Open.Text, Note: line.Open.Note, URL: threadLink(baseURL, line.Path, line.ForgeURL)}
	})
	if details.Total == 1 {
		m.URL = m.Items[0].URL
	}
	return m, nil
}

func threadLink(baseURL, path string, forgeURL *string) string {
	if forgeURL != nil && len(*forgeURL) < maxForgeURL {
		return *forgeURL
	}
	return baseURL + path
}
