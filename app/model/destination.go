package model

// MaxDestinations is how many destinations one person may have.
const MaxDestinations = 10

// DestinationsPath is the page of a person's destinations.
const DestinationsPath = "/settings/chat"

// DestinationID identifies a destination.
type DestinationID = ID[Destination]

// Destination is a place where one person gets chat messages, without its secrets.
type Destination struct {
	ID              DestinationID
	Kind            ChatKind
	Name            string
	URL             string // with all but its host redacted; empty for a message from the Slack bot
	Room            string
	HasToken        bool
	ShowsPrivate    bool // its messages name private repositories and their threads
	HasExcerpts     bool
	IsActive        bool
	DisabledBecause string // set if Belfry switched it off
	CreatedAt       Time
	SucceededAt     Time
	FailedAt        Time   // of the latest attempt, if that failed
	Problem         string // of that attempt, as a sentence without its full stop
	ProbeAt         Time   // set while the breaker is open
}

// SlackBot is the bot that sends people direct messages in Slack, without its token. The zero value is none.
type SlackBot struct {
	Workspace string
	URL       string // of Slack's API
}

// IsSet tells whether there is a bot.
func (b SlackBot) IsSet() bool { return b.URL != "" }

// Lane is what one job sends to: a person on one channel, or in chat, one of their destinations.
type Lane struct {
	User        UserID
	Channel     Channel
	Destination DestinationID
}

// ID is the lane's number in its channel's queue.
func (l Lane) ID() int64 {
	if l.Destination != 0 {
		return int64(l.Destination)
	}
	return int64(l.User)
}

func (l Lane) String() string {
	if l.Destination != 0 {
		return "destination " + l.Destination.String()
	}
	return "the " + string(l.Channel) + " of user " + l.User.String()
}
