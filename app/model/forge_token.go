package model

// ForgeToken is a person's own token for a connected forge, without the token itself.
type ForgeToken struct {
	ID         ForgeTokenID
	Connection Connection
	ForgeLogin string
	Limits     TokenLimits
	// WritesBack is set if Read, Done and Unsubscribe in Belfry are done on the forge too.
	WritesBack bool
	CreatedAt  Time
	ExpiresAt  Time // zero if it never expires, or the forge does not say
	PolledAt   Time // the last poll that succeeded
	NextPollAt Time
	// Error says why the last poll failed, as a clause. It is empty if that succeeded.
	Error string
	// IsRefused is set if the token no longer works, and has to be replaced.
	IsRefused bool
	Import    Import
	// WaitingMarks counts what was done in Belfry and has yet to reach the forge.
	WaitingMarks int64
}

// Import is the progress of a token's first poll.
type Import struct {
	IsRunning bool
	// IsListing is set while the forge's lists are still being read, so that Found may grow.
	IsListing bool
	// Found is the number of threads, of which Done have been brought in. Both are zero once the import has ended.
	Found, Done int64
}

// TokenLimits is a set of things that a token cannot do. The values are stored.
type TokenLimits int

// The limits.
const (
	// NoPrivateThreads means that the forge lists notifications from private repositories, but shows only their titles.
	NoPrivateThreads TokenLimits = 1 << iota
	// NoMarks means that the token may only read.
	NoMarks
)

// Has tells whether limit is in the set.
func (l TokenLimits) Has(limit TokenLimits) bool { return l&limit != 0 }

// Mark is something that a person did to a line, and that is then done on the forge. The values are stored.
type Mark string

// The marks.
const (
	MarkedRead         Mark = "read"
	MarkedDone         Mark = "done"
	MarkedUnsubscribed Mark = "unsubscribed"
	MarkedSubscribed   Mark = "subscribed"
)

// ForgeTokensPath is the page on which people manage their own tokens.
const ForgeTokensPath = "/settings/forges"

// IsSubscription tells whether the mark is about what is to come, and not about what has been read.
func (m Mark) IsSubscription() bool { return m == MarkedUnsubscribed || m == MarkedSubscribed }
