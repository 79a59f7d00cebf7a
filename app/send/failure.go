package send

import (
	"time"
)

// Remedy is what can be done about a message that did not leave.
type Remedy int

// The remedies.
const (
	// Retry means that this message may get through later.
	Retry Remedy = iota
	// GiveUp means that this message never will.
	GiveUp
	// AwaitServer means that no message will until the server is back.
	AwaitServer
	// SlowDown means that no message will until a rate limit allows it.
	SlowDown
)

// Failure is why a message did not leave.
type Failure struct { //nolint:errname // it is read as an outcome more often than handled as an error
	Remedy Remedy
	// Summary is for the recipient's delivery log, so it reveals nothing about the installation.
	Summary string
	// Reason is for the operator's status page: a clause in plain words, which names no recipient.
	Reason     string
	RetryAfter time.Duration // how long the server should be left alone, if that is known
	Err        error         // the full error, for the server's log; required
}

func (f *Failure) Error() string { return f.Summary + ": " + f.Err.Error() }

func (f *Failure) Unwrap() error { return f.Err }
