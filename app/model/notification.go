package model

// Recipient is one person who hears of an event, and why.
type Recipient struct {
	UserID UserID
	Reason Reason
	// IsAddressed is set when the event is directed at this person, and not
	// merely on a thread that they follow.
	IsAddressed bool
	Team        string // the team through which they were asked or mentioned
	// FollowedBy is the filter of the follow rule without which they would not hear of it. Only deliveries store it.
	FollowedBy string
}

// Mentioned tells whether this very event named the person or their team.
func (r Recipient) Mentioned() bool {
	return r.IsAddressed && (r.Reason == ReasonMentioned || r.Reason == ReasonTeamMention)
}

// Notification is an event as one person hears of it.
type Notification struct {
	Event Event
	Recipient
}
