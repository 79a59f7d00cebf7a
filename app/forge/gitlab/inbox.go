package gitlab

import "belfry/app/forge"

// NewInbox reads a person's notifications on the forge whose pages are at url. Me is zero until Account has said.
func NewInbox(_, _ string, _ forge.Person) forge.Inbox { return nil }
