package model

// InboundOutcome is what became of a webhook from a forge.
type InboundOutcome string

// The outcomes.
const (
	InboundIgnored   InboundOutcome = "ignored"   // an event that Belfry does not use
	InboundRelayed   InboundOutcome = "relayed"   // such an event, which a relay passes on
	InboundRepeated  InboundOutcome = "repeated"  // the same delivery has come before
	InboundNoted     InboundOutcome = "noted"     // state was brought up to date, and nothing was news
	InboundDeferred  InboundOutcome = "deferred"  // stored until a sync has run
	InboundAnnounced InboundOutcome = "announced" // at least one event
)

// Inbound is one line of a connection's log.
type Inbound struct {
	ID         int64
	DeliveryID string // the forge's
	Event      string // in the forge's words
	Subject    string // acme/api#12
	Outcome    InboundOutcome
	Detail     string // a sentence
	ReceivedAt Time
}

// InboundRefusal is the last request to a connection that was turned away.
type InboundRefusal struct {
	Reason string
	At     Time
}
