// Package relay knows each forge's webhooks as their receivers know them: the names of the events,
// the headers, the signature and the ping. It lets Belfry pass a webhook on in the forge's place, and does no I/O.
package relay

import (
	"net/http"
	"slices"

	"belfry/app/model"
)

// Forge is one kind of forge.
type Forge struct {
	Kind model.ForgeKind
	// Events are those that the forge is known to send, in the order in which they are offered.
	Events []EventType
	// Read describes a webhook that has been verified. The payload is its JSON.
	Read func(header http.Header, payload []byte) (Event, error)
	// Sign gives the headers with which the forge itself would prove that it knows the secret.
	Sign func(request Request, secret string) http.Header
	// Ping makes up a webhook that the forge's receivers accept, and that asks them to do nothing.
	Ping func(Ping) Request

	headers   []string                   // those that are passed on
	prefixes  []string                   // in lower case, of the headers that are the forge's to set
	spellings map[string]model.EventKind // other names that the forge has for its events
	examples  string                     // a few of its events, for a refusal
}

// Of is the forge of that kind.
func Of(kind model.ForgeKind) *Forge { return forges[kind] }

var forges = map[model.ForgeKind]*Forge{model.GitHub: &github, model.Gitea: &gitea, model.GitLab: &gitlab}

// EventType is one of a forge's events.
type EventType struct {
	Name  model.EventKind
	Label string // what it tells of, in a few words
	// IsRestricted is set on confidential events and security alerts. A relay gets them only by name, and never through "*".
	IsRestricted bool
	IsUnasked    bool // the forge sends it without its being ticked
	Source       Source
	Subject      Subject
}

// Source says which of a forge's webhooks can send an event.
type Source int

// The sources.
const (
	AnyHook     Source = iota
	AppOnly            // a GitHub App's
	NoApp              // any but a GitHub App's
	SpecialHook        // one that Belfry never makes, such as a GitLab system hook or that of a GitHub Marketplace listing
)

// Subject is the narrowest thing that an event can name, which decides whose relays get it.
type Subject int

// The subjects.
const (
	OfRepo Subject = iota
	OfOrg
	OfForge
)

// Request is a webhook as it is passed on.
type Request struct {
	// Header holds the forge's event, delivery and content headers, and never a signature or a token.
	Header  http.Header
	Body    []byte
	Payload []byte // the JSON in Body. It differs from Body only if that is a form
}

// Event is what a relay needs to know of a webhook. A field is empty where the webhook does not say.
type Event struct {
	Name       model.EventKind
	Aliases    []model.EventKind // other names by which a relay can ask for it
	Restricted model.EventKind   // a name that a relay must list as well, since the event is confidential or an alert
	Action     string
	DeliveryID string      // the forge's, which a repeat has too
	Header     http.Header // as in Request

	Repo   Named // with its full name, such as acme/api or acme/tools/cli. Some of GitLab's events give only the id
	Owner  Named // the first segment of that name, or the organization of an event that has no repository
	Actor  Named
	IsBot  bool
	Ref    string // of its issue, pull request or release, as people write it: #12, !12, v1.2.0
	Branch string // that was pushed, created or deleted, or the base of a pull request
	Tag    string // that was pushed, created or deleted
	// Paths are those that a push changes. They are cut if the webhook may not list them all.
	Paths *model.ChangedPaths
}

// Named is a repository, an organization or an account on a forge.
type Named struct {
	ID   int64
	Name string
}

// IsIn tells whether a relay with these events gets this one.
func (e Event) IsIn(events model.WebhookEvents) bool {
	if e.Restricted != "" && !slices.Contains(events, e.Restricted) {
		return false
	}
	return events.Has(e.Name) || slices.ContainsFunc(e.Aliases, events.Has)
}

// Ping is what a ping is made from.
type Ping struct {
	DeliveryID    string // a UUID
	HookID        int64
	Events        model.WebhookEvents
	ForgeURL      string
	Repo          Named // empty unless the relay is a repository's. Its ID is 0 before the first event
	RepoURL       string
	DefaultBranch string
	IsPrivate     bool
	Owner         Named // empty if the relay is the whole connection's
	Sender        string
	At            model.Time
}
