package model

// Channel is a way to reach someone outside the inbox.
type Channel string

// The channels. What differs between them is the table in package rules.
const (
	Email Channel = "email"
	Push  Channel = "push"
	Chat  Channel = "chat"
)

// DeliveryStatus is where a notification stands on one channel.
type DeliveryStatus string

// Pending and Held wait; the others are final. A deliberate choice is Skipped,
// never Failed.
const (
	Pending DeliveryStatus = "pending"
	Held    DeliveryStatus = "held"
	Sent    DeliveryStatus = "sent"
	Skipped DeliveryStatus = "skipped"
	Failed  DeliveryStatus = "failed"
)

// Cause names what decided a delivery's status. The values are stored.
type Cause string

// The causes, in the order in which they are considered.
const (
	CauseGone          Cause = "account_gone"
	CauseNoAccess      Cause = "no_access"
	CauseRule          Cause = "rule"
	CauseNoAddress     Cause = "no_address"
	CauseNoBrowser     Cause = "no_browser"
	CauseNoDestination Cause = "no_destination"
	CauseNotConfigured Cause = "not_configured"
	CauseUnsubscribed  Cause = "unsubscribed"
	CauseMuted         Cause = "muted"
	CauseOff           Cause = "preference"
	CauseRead          Cause = "read"
	CauseRequestOver   Cause = "request_over"
	CauseOutdated      Cause = "no_longer_true"
	CausePaths         Cause = "awaiting_paths"
	CauseAway          Cause = "away"
	CauseDND           Cause = "do_not_disturb"
	CauseSchedule      Cause = "schedule"
	CauseCatchUp       Cause = "catch_up"
	CauseBatch         Cause = "batch"
	CauseDailyDigest   Cause = "daily_digest"
	CauseImmediate     Cause = "immediate"
	CauseBreakThrough  Cause = "break_through"
	CauseRollUp        Cause = "roll_up"
	CauseTakenAlong    Cause = "taken_along"
	CauseReminder      Cause = "reminder"
	CauseRetry         Cause = "retry"
	CauseOutage        Cause = "outage"
	CauseRefused       Cause = "refused"
)

// Setting is the path of the setting behind the cause, or empty if the person
// has no say in it.
func (c Cause) Setting() string {
	const page = "/settings/notifications#"
	switch c {
	case CauseNoAddress:
		return "/settings/account"
	case CauseRule, CausePaths:
		return "/settings/rules"
	case CauseNoBrowser:
		return page + "browsers"
	case CauseNoDestination:
		return DestinationsPath
	case CauseMuted:
		return page + "mutes"
	case CauseOff, CauseBatch, CauseImmediate:
		return page + "preferences"
	case CauseAway, CauseDND:
		return page + "pause"
	case CauseSchedule, CauseBreakThrough:
		return page + "schedule"
	case CauseDailyDigest, CauseReminder:
		return page + "digest"
	default:
		return ""
	}
}

// DeliveryID identifies a line of the delivery log.
type DeliveryID = ID[Delivery]

// Delivery is what became of one notification on one channel.
type Delivery struct {
	ID DeliveryID
	Notification
	Channel Channel
	// Destination is set in chat, where each has a delivery of its own. Only the log gives its name.
	Destination     DestinationID
	DestinationName string
	// IsReminder marks the repeat of a review request that is still open.
	IsReminder bool
	Status     DeliveryStatus
	Cause      Cause
	Detail     string // the outcome as a sentence
	DueAt      Time   // when it is looked at next, or in the log when it will leave; none once it is final
	Attempts   int
	CreatedAt  Time
	FinishedAt Time
}

// Lane is the lane that sends it.
func (d Delivery) Lane() Lane {
	return Lane{User: d.UserID, Channel: d.Channel, Destination: d.Destination}
}

// Message is one mail, push or chat message: the deliveries that are sent together, oldest first.
type Message struct {
	ID         string // the same on every attempt, and different if its deliveries change
	To         User
	Deliveries []Delivery
}

// Threads splits the message by thread, in the order of each one's first delivery.
func (m Message) Threads() [][]Delivery {
	var threads [][]Delivery
	place := map[ThreadID]int{}
	for _, d := range m.Deliveries {
		i, seen := place[d.Event.Thread.ID]
		if !seen {
			i, threads = len(threads), append(threads, nil)
			place[d.Event.Thread.ID] = i
		}
		threads[i] = append(threads[i], d)
	}
	return threads
}

// SystemMail is a single mail that is not about a thread, such as a link that sets a password.
type SystemMail struct {
	To      string   `json:"to"`
	Subject string   `json:"subject"`
	Body    string   `json:"body"`             // plain text; an empty line starts a paragraph
	Action  string   `json:"action,omitempty"` // the words on the button
	Link    string   `json:"link,omitempty"`   // where the button leads: a path in Belfry, or a URL
	Notice  NoticeID `json:"-"`                // the one that it tells of, if any
	// LinkHash is set if Link works once. What becomes of the mail is then recorded with the link.
	LinkHash []byte `json:"link_hash,omitempty"`
	// Invitee is the login of the person to whom an administrator sends the link.
	Invitee string `json:"invitee,omitempty"`
}
