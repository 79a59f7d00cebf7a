package payload

import (
	"time"

	"belfry/app/model"
	"belfry/app/rules"
)

// reminderDetails is stored, and is only ever sent as a chat message. It is worded both openly
// and discreetly, since the webhook's settings or a repository's may change before it is sent.
type reminderDetails struct {
	Total int            `json:"total"`
	Lines []reminderLine `json:"lines"`
}

type reminderLine struct {
	Open     reminderWords  `json:"open"`
	Discreet reminderWords  `json:"discreet"`
	IsPublic bool           `json:"public"`
	Path     string         `json:"path"`
	ForgeURL *string        `json:"forge_url"`
	ThreadID model.ThreadID `json:"thread_id"`
}

type reminderWords struct {
	Text string `json:"text"`
	Note string `json:"note"`
}

// Reminder lists the first of the total pull requests that wait in a repository or an organization.
func Reminder(owner model.WebhookOwner, pulls []model.WaitingPull, total int, now model.Time, zone *time.Location) Envelope {
	envelope := newEnvelope(model.RoomReminder, rules.RoomHeading(total, owner.Name()), owner.Repo, model.Person{}, now)
	envelope.Details = marshal(reminderDetails{Total: total, Lines: model.Map(pulls, func(pull model.WaitingPull) reminderLine {
		line := reminderLine{Path: pull.Thread.Path(), ForgeURL: orNull(pull.Thread.ForgeURL), ThreadID: pull.Thread.ID, IsPublic: rules.IsPublic(pull.Thread)}
		line.Open.Text, line.Open.Note = rules.RoomLine(pull, false, now, zone)
		line.Discreet.Text, line.Discreet.Note = rules.RoomLine(pull, true, now, zone)
		return line
	})})
	return envelope
}
