package model

import "time"

// RoomReminder is the event of a chat webhook's reminder. No webhook can subscribe to it, and no other format gets it.
const RoomReminder EventKind = "reminder"

// WebhookReminder is when a chat webhook lists the review requests that wait, as people write it.
type WebhookReminder struct {
	Days      []string // such as mon
	At        string   // such as 09:00
	Timezone  string
	OlderThan time.Duration
	NextAt    Time // none while the webhook is off
}

// WaitingPull is a pull request in a room's reminder.
type WaitingPull struct {
	Thread   Thread
	Requests []WaitingRequest // oldest first, and at least one
}

// WaitingRequest is a review request in a room's reminder.
type WaitingRequest struct {
	Awaited
	UserID      UserID // of a person who has an account here
	TeamID      TeamID
	AwayMembers []Awaited // of a team
}

// Since is when the pull request's longest wait began.
func (p WaitingPull) Since() Time { return p.Requests[0].AskedAt }
