package model

import "time"

// Fault is whose fault it was that an attempt to deliver a webhook failed.
type Fault string

// The faults. The values are stored and are part of the API.
const (
	NoFault          Fault = ""
	FaultRefused     Fault = "refused"     // 4xx
	FaultBroke       Fault = "broke"       // 5xx
	FaultRedirected  Fault = "redirected"  // a redirect that is not followed
	FaultTimedOut    Fault = "timed_out"   // no answer within the time allowed
	FaultUnreachable Fault = "unreachable" // no name, no connection, or no HTTP
	FaultCertificate Fault = "certificate" // TLS verification failed
	FaultBlocked     Fault = "blocked"     // the address guard refused
	FaultLimited     Fault = "limited"     // a chat service asked Belfry to slow down
	FaultNotTaken    Fault = "not_taken"   // a 2xx in which a chat service did not take the message
)

// Words says the fault to the webhook's owner.
func (f Fault) Words() string {
	switch f {
	case FaultRefused:
		return "Your endpoint refused it"
	case FaultBroke:
		return "Your server broke"
	case FaultRedirected:
		return "Your endpoint redirected it"
	case FaultTimedOut:
		return "Timed out"
	case FaultUnreachable:
		return "Could not be reached"
	case FaultCertificate:
		return "Your certificate was not accepted"
	case FaultBlocked:
		return "Blocked by policy"
	case FaultLimited:
		return "Rate limited"
	case FaultNotTaken:
		return "Not taken"
	default:
		return "Delivered"
	}
}

// Attempt is one try at delivering a webhook. It holds no secret and no signature.
type Attempt struct {
	Number   int64 // from 1; known once it is in the log
	At       Time
	Duration time.Duration
	URL      string // where the last request went, without credentials
	Headers  string // of the request, one "Name: value" a line
	Status   int    // zero when no answer came
	Reply    string // the start of it, as valid UTF-8
	Fault    Fault
	Detail   string // what went wrong, in words that follow the fault's
	RawError string // for the server's log only; it is not stored
}

// Summary says how the attempt went.
func (a Attempt) Summary() string {
	if a.Detail == "" {
		return a.Fault.Words()
	}
	return a.Fault.Words() + ": " + a.Detail
}
