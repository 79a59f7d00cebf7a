package views

import (
	"strings"

	"github.com/a-h/templ"

	"belfry/app/model"
)

// webhookNoun is what an owner's pages call one of its webhooks.
func webhookNoun(owner model.WebhookOwner) string {
	if owner.TakesOnlyRelays() {
		return "relay"
	}
	return "webhook"
}

func webhooksTitle(owner model.WebhookOwner) string { return capitalized(webhookNoun(owner)) + "s" }

func webhookScope(owner model.WebhookOwner) string {
	switch {
	case owner.IsWholeConnection():
		return "Where " + owner.Name() + "'s webhooks are passed on. A known organization or repository lists its own relays."
	case strings.Contains(owner.Slug(), "/"):
		return "Where the events of " + owner.Name() + " are sent."
	default:
		return "Where the events of every repository in " + owner.Name() + " are sent."
	}
}

// webhookPitch says what a first webhook would be good for.
func webhookPitch(owner model.WebhookOwner) string {
	const retried = " What fails is retried, and logged here."
	switch forge := owner.Connection.Kind.Label(); {
	case owner.TakesOnlyRelays():
		return "Pass " + forge + "'s own webhooks on to Jenkins, Argo CD or anything else that was written for them." + retried
	case owner.Connection.ID != 0:
		return "Relay " + forge + "'s own webhooks, send signed events to a service of your own, or post messages and waiting reviews to your team's chat." + retried
	default:
		return "Send signed events to a service of your own, or messages and a list of waiting reviews to your team's chat." + retried
	}
}

// webhookOwnerLinks lead down to the page of an owner's webhooks. An awaited owner has no page of its own, so its holder's stand for it.
func webhookOwnerLinks(owner model.WebhookOwner) []Link {
	switch holder := owner.Holder(); {
	case owner.Awaited != "":
		return append(webhookOwnerLinks(holder), Link{Href: holder.Path(), Label: webhooksTitle(holder)})
	case owner.IsWholeConnection():
		return []Link{{Href: string(AdminConnections), Label: "Connections"}, {Href: owner.Connection.Path(), Label: owner.Name()}}
	case owner.Repo.ID == 0:
		return []Link{{Href: "/repos", Label: owner.Name()}}
	default:
		return []Link{{Href: owner.Repo.Path(), Label: owner.Name()}}
	}
}

func webhookCrumbs(owner model.WebhookOwner, more ...Link) templ.Component {
	list := Link{Href: owner.Path(), Label: webhooksTitle(owner)}
	if owner.Awaited != "" {
		list.Label = owner.Name()
	}
	return Crumbs(append(append(webhookOwnerLinks(owner), list), more...)...)
}
