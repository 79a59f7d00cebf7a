package forge

import (
	"context"
	"time"

	"belfry/app/model"
)

// Inbox reads one person's notifications on a forge, with their own token. Make a new
// one for each poll, since it may cache what it has read. Its errors are those of package rest.
type Inbox interface {
	// Account checks the token, and says whose it is. It changes nothing on the forge.
	Account(ctx context.Context) (Account, error)
	// Poll lists the notifications, read or not, that have changed since the listing that gave the
	// cursor. It may list others too. If nothing has changed it makes one request. Without a
	// cursor it begins to list all that are unread. It reads a few pages at most; see Listing.HasMore.
	Poll(ctx context.Context, cursor Cursor) (Listing, error)
	// Explore spends one request on what Poll cannot see, such as whether an old notification has
	// been read. If there is nothing of the kind, it makes no request and gives the zero Listing.
	Explore(ctx context.Context, cursor Cursor) (Listing, error)
	// OpenPulls reads, in one request, a page of the open pull requests in which the person has a role. Pages count from
	// 1 to MaxPullPages. The last to be opened is first, so activity moves none to another page, and a new one hides none.
	OpenPulls(ctx context.Context, role Role, page int) (PullPage, error)
	// Teams lists the teams that the person is in.
	Teams(ctx context.Context) ([]Membership, error)
	// Repo and RepoNamed are as in API.
	Repo(ctx context.Context, id int64) (Repo, error)
	RepoNamed(ctx context.Context, fullName string) (Repo, error)
	// History is API.ThreadChanges for a notification's thread, which is not of the kind model.Other.
	// If since is zero it gives the whole history. Every change describes the thread as it is now.
	History(ctx context.Context, n Notification, since model.Time) ([]Change, error)
	// Describe reads the same thread as it is now, in one request. Its error
	// is rest.Missing or rest.Forbidden if the person may no longer read it.
	Describe(ctx context.Context, n Notification) (Thread, error)
	// Mark does on the forge what the person did to a line. It reads the notification first, and
	// neither marks it read nor done if it has had news since n.UpdatedAt.
	Mark(ctx context.Context, n Notification, mark model.Mark) (Marked, error)
}

// Account is what a forge says of a person's own token.
type Account struct {
	Person
	Token
	// MissingScopes are needed, and the token lacks them. If it cannot even say whose it is, Person is zero.
	MissingScopes []string
	// Unfit, if set, says why no scope would help: "is a fine-grained token, and GitHub gives notifications only to classic ones".
	Unfit string
	// Limits are what a token that is good enough still cannot do.
	Limits model.TokenLimits
}

// Cursor is where an Inbox has got to. Only the Inbox that gave it can read it.
type Cursor string

// Listing is a part of a person's notifications.
type Listing struct {
	// Notifications may name a thread more than once. The latest counts.
	Notifications []Notification
	// HiddenIDs are notifications that the forge lists without their thread, which the person may no longer read.
	HiddenIDs []string
	// Spans are the periods of which Notifications is known to be complete.
	Spans  []Span
	Cursor Cursor
	// HasMore asks for another Poll at once.
	HasMore bool
	// Now is the time of the listing's first request, by the forge's clock.
	Now model.Time
	// Interval is how long the forge asks its callers to wait between polls, if it says.
	Interval time.Duration
}

// Span says that a listing has every unread notification that is dated after After and before
// Before. A zero time is no bound. So one that was unread and is not listed has been read, or hidden.
type Span struct {
	After, Before model.Time
	// HasRead says that the same holds for those that are read.
	HasRead bool
}

// Notification says that a thread has changed. What happened is in the thread's history.
type Notification struct {
	// ID is the forge's. It is empty for a thread that came from some other list than the forge's inbox.
	ID string `json:"id,omitzero"`
	// Repo has no URL if the list does not say whether it is private, and no ID if the list gives only its
	// name. It is zero for what belongs to no repository.
	Repo Repo `json:"repo,omitzero"`
	// Thread has its Kind, Number, Ref, Title and URL, and its State if the list says. What Belfry has no kind
	// for is a model.Other: its Number is the notification's own, and its Ref says what it is, as in "Invitation".
	Thread Thread `json:"thread"`
	// Reason is why the person follows the thread, if the forge says.
	Reason model.Reason `json:"reason,omitzero"`
	// IsAddressed is set if the latest news is known to be directed at the person.
	IsAddressed bool `json:"addressed,omitzero"`
	// Lead words news that is not in the thread's history, up to the thread's ref: "Merge conflicts block".
	Lead string `json:"lead,omitzero"`
	// AlsoToldAs lists the events by which a team's webhook tells of the same news as a Lead or a model.Other.
	AlsoToldAs []model.EventKind `json:"also_told_as,omitzero"`
	// IsFollowed is set on a thread whose changes are news to the person, though the forge's inbox does not list them.
	IsFollowed bool `json:"followed,omitzero"`
	IsUnread   bool `json:"unread,omitzero"`
	// IsPinned is set on a notification that is neither unread nor read, whatever news it has.
	IsPinned bool `json:"pinned,omitzero"`
	// UpdatedAt is the notification's date or, if it has no ID, the thread's.
	UpdatedAt model.Time `json:"updated_at"`
	// ReadAt is when the person last read the thread, if the forge says.
	ReadAt model.Time `json:"read_at,omitzero"`
}

// Role is a person's part in a pull request.
type Role int

// The roles.
const (
	AsReviewer Role = iota // their review, or that of one of their teams, is requested
	AsAuthor
)

// MaxPullPages is where GitHub's search ends.
const MaxPullPages = 10

// PullPage is a page of Inbox.OpenPulls.
type PullPage struct {
	// Pulls have no ID.
	Pulls   []Notification
	HasMore bool
	// Total is the length of the whole list, if the forge says.
	Total int
}

// Membership is a team that a person is in.
type Membership struct {
	Team
	OrgID int64
	Org   string
}

// Marked is the outcome of Inbox.Mark.
type Marked struct {
	// HasNews is set if nothing was done, because that would have hidden news.
	HasNews bool
	// At is when it was done, by the forge's clock. If marking moves the notification's date, that is no later than this.
	At model.Time
}
