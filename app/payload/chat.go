package payload

import (
	"cmp"
	"encoding/json"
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

// IsPublic tells whether anyone may read a thread now, or a repository if there is no thread.
type IsPublic func(model.RepoID, model.ThreadID) bool

// Chat is what a chat message says of the payload. It links to baseURL where there is no forge to link to. isPublic is nil unless
// anyone can read the message. Then it leaves out the names and titles of what was private when it was stored, or is now, in its links too.
func (s Stored) Chat(baseURL string, isPublic IsPublic) (model.ChatMessage, error) {
	var e Envelope
	if err := json.Unmarshal(s.Envelope, &e); err != nil {
		return model.ChatMessage{}, err
	}
	at, _ := time.Parse(time.RFC3339, e.DeliveredAt)
	m := model.ChatMessage{Title: "Belfry", URL: baseURL, Items: []model.ChatItem{{Text: e.Message}}, Event: e.Event, At: model.At(at)}
	// The repository is asked as well, since a log can hold payloads that have no discreet message.
	hides := isPublic != nil && (s.DiscreetMessage != "" ||
		e.Repository != nil && (e.Repository.Private || !isPublic(e.Repository.ID, cmp.Or(e.Subject, &Subject{}).ID)))
	switch {
	case e.Event == model.RoomReminder:
		return reminderChat(m, e, baseURL, hides, isPublic)
	case hides:
		m.Items[0].Text = cmp.Or(s.DiscreetMessage, "There is news in a private repository")
		if e.Subject != nil {
			m.URL = baseURL + rules.OpaquePath(model.Thread{ID: e.Subject.ID})
		}
	case e.Repository != nil:
		m.Title, m.URL = model.NameOfSlug(e.Repository.Owner+"/"+e.Repository.Name), baseURL+e.Repository.URL
		if e.Subject != nil {
			m.URL = threadLink(baseURL, e.Subject.URL, e.Subject.ForgeURL)
		}
	}
	return m, nil
}

func reminderChat(m model.ChatMessage, e Envelope, baseURL string, hidesPlace bool, isPublic IsPublic) (model.ChatMessage, error) {
	var details reminderDetails
	if err := json.Unmarshal(e.Details, &details); err != nil {
		return m, err
	}
	m.Title, m.URL, m.More = e.Message, baseURL+"/reviews", details.Total-len(details.Lines)
	m.Items = model.Map(details.Lines, func(line reminderLine) model.ChatItem {
		if isPublic != nil && (!line.IsPublic || !isPublic(0, line.ThreadID)) {
			hidesPlace = true
			return model.ChatItem{Text: line.Discreet.Text, Note: line.Discreet.Note, URL: baseURL + rules.OpaquePath(model.Thread{ID: line.ThreadID})}
		}
		return model.ChatItem{Text: line.Open.Text, Note: line.Open.Note, URL: threadLink(baseURL, line.Path, line.ForgeURL)}
	})
	if hidesPlace {
		m.Title = rules.RoomHeading(details.Total, "")
	} else if e.Repository != nil {
		m.URL = baseURL + e.Repository.URL
	}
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
