package model

import (
	"cmp"
	"strings"
)

// WebhookOwner is what a webhook belongs to: a repository, else an organization, else a whole connection.
// Only a relay can belong to a connection.
type WebhookOwner struct {
	Repo       Repo
	Org        Org
	Connection Connection // of any owner that is on a forge
	// Awaited is the slug of a repository or organization that Belfry has yet to hear of. Its relays
	// get only its events, and until the first one they belong to the Org or the Connection.
	Awaited string
}

// IsWholeConnection tells whether its relays get all that a forge sends.
func (o WebhookOwner) IsWholeConnection() bool { return o.Slug() == "@"+o.Connection.Name }

// TakesOnlyRelays tells whether no other format has any events to send.
func (o WebhookOwner) TakesOnlyRelays() bool { return o.Awaited != "" || o.IsWholeConnection() }

// Holder is whom the owner's relays belong to while it is awaited. Any other owner is its own.
func (o WebhookOwner) Holder() WebhookOwner {
	o.Awaited = ""
	return o
}

// Slug names the owner in the API: acme@corp/api, acme@corp, or @corp for the whole connection.
func (o WebhookOwner) Slug() string {
	return cmp.Or(o.Awaited, o.Repo.Slug, o.Org.Slug, "@"+o.Connection.Name)
}

// Name is the owner as people know it.
func (o WebhookOwner) Name() string {
	return cmp.Or(NameOfSlug(o.Awaited), o.Repo.FullName, o.Org.Name, o.Connection.Name)
}

// Path is the page of the owner's webhooks.
func (o WebhookOwner) Path() string {
	switch slug := o.Slug(); {
	case o.IsWholeConnection():
		return o.Connection.Path() + "/webhooks"
	case strings.Contains(slug, "/"):
		return "/" + slug + "/webhooks"
	default:
		return "/orgs/" + slug + "/webhooks"
	}
}
