package views

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/a-h/templ"

	"belfry/app/model"
	"belfry/app/rules"
)

// WebhookLog is a page of the delivery log, and what its address asks for.
type WebhookLog struct {
	model.Page[model.WebhookDelivery]
	Path   string
	Filter model.WebhookLogFilter
	Cursor string
	Open   *model.WebhookDeliveryDetail
	// NamesEndpoints is set when the rows may be of several webhooks.
	NamesEndpoints bool
}

func (l WebhookLog) address(filter model.WebhookLogFilter, cursor, open string) string {
	query := url.Values{}
	for name, value := range map[string]string{"status": string(filter.Status), "event": string(filter.Event), "cursor": cursor, "open": open} {
		if value != "" {
			query.Set(name, value)
		}
	}
	return withQuery(l.Path, query)
}

func (l WebhookLog) here() string {
	if l.Open == nil {
		return l.address(l.Filter, l.Cursor, "")
	}
	return l.address(l.Filter, l.Cursor, l.Open.ID)
}

func (l WebhookLog) isOpen(d model.WebhookDelivery) bool { return l.Open != nil && l.Open.ID == d.ID }

// toggle opens a row, or closes the one that is open.
func (l WebhookLog) toggle(d model.WebhookDelivery) string {
	if l.isOpen(d) {
		return l.address(l.Filter, l.Cursor, "")
	}
	return l.address(l.Filter, l.Cursor, d.ID)
}

// toggleInPlace leaves out the link's anchor, which only a whole new page needs to scroll to.
func (l WebhookLog) toggleInPlace(d model.WebhookDelivery) templ.Attributes {
	return templ.Attributes{"hx-get": l.toggle(d), "hx-target": "body", "hx-swap": "innerMorph", "hx-replace-url": "true"}
}

// rows keeps the open delivery on the page after newer ones, or its own success, have pushed it off.
func (l WebhookLog) rows() []model.WebhookDelivery {
	if l.Open == nil || slices.ContainsFunc(l.Items, l.isOpen) {
		return l.Items
	}
	return append([]model.WebhookDelivery{l.Open.WebhookDelivery}, l.Items...)
}

func (l WebhookLog) newest() string {
	if l.Cursor == "" {
		return ""
	}
	return l.address(l.Filter, "", "")
}

func (l WebhookLog) older() string {
	if l.Next == 0 {
		return ""
	}
	return l.address(l.Filter, strconv.FormatInt(l.Next, 10), "")
}

func (l WebhookLog) outcomes() []Link {
	link := func(label string, status model.WebhookStatus) Link {
		return Link{Label: label, Current: status == l.Filter.Status, Href: l.address(model.WebhookLogFilter{Status: status, Event: l.Filter.Event}, "", "")}
	}
	return []Link{link("All", ""), link("Delivered", model.WebhookDelivered), link("Waiting", model.WebhookPending), link("Failed", model.WebhookFailed)}
}

// live makes an element refresh itself. Its id follows the address, so that a
// late response for an earlier view finds no element to replace.
func (l WebhookLog) live() templ.Attributes {
	attributes := refreshing(l.here(), "[data-webhooks]", 3)
	attributes["id"], attributes["data-webhooks"] = fmt.Sprintf("webhooks-%x", crc32.ChecksumIEEE([]byte(l.here()))), true
	return attributes
}

var webhookStates = map[model.WebhookState]struct {
	tone  Tone
	label string
}{
	model.WebhookHealthy:  {Good, "Healthy"},
	model.WebhookFailing:  {Warn, "Failing"},
	model.WebhookProbing:  {Bad, "Down"},
	model.WebhookOff:      {Muted, "Off"},
	model.WebhookDisabled: {Bad, "Switched off"},
}

func webhookEventWords(events model.WebhookEvents) string {
	switch {
	case events.Has(model.AllEvents):
		return "All events"
	case len(events) == 0:
		return "No events"
	case len(events) == 1:
		return rules.RuleFor(events[0]).Label
	default:
		return Plural(len(events), "event")
	}
}

// webhookName is the URL without its scheme, and any room.
func webhookName(hook model.Webhook) string {
	u, err := url.Parse(hook.URL)
	if err != nil {
		return hook.URL
	}
	if hook.Room != "" {
		return u.Host + u.Path + " · " + hook.Room
	}
	return u.Host + u.Path
}

func webhookOwnerLink(owner model.WebhookOwner) Link {
	if owner.Repo.ID == 0 {
		return Link{Href: "/repos", Label: owner.Name()}
	}
	return Link{Href: owner.Repo.Path(), Label: owner.Name()}
}

func webhookCrumbs(owner model.WebhookOwner, more ...Link) templ.Component {
	return Crumbs(append([]Link{webhookOwnerLink(owner), {Href: owner.Path(), Label: "Webhooks"}}, more...)...)
}

func webhookDeliveries(count int64) string {
	if count == 1 {
		return "1 delivery"
	}
	return fmt.Sprint(count, " deliveries")
}

func webhookPretty(payload string) string {
	var pretty bytes.Buffer
	if json.Indent(&pretty, []byte(payload), "", "  ") != nil {
		return payload
	}
	return pretty.String()
}

func webhookDuration(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%d ms", max(1, d.Milliseconds()))
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}
