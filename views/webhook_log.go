package views

import (
	"fmt"
	"hash/crc32"
	"net/url"
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"belfry/app/model"
	"belfry/app/relay"
	"belfry/app/rules"
)

// WebhookLog is a page of the delivery log, and what its address asks for.
type WebhookLog struct {
	model.Page[model.WebhookDelivery]
	Path   string
	Filter model.WebhookLogFilter
	Cursor string
	Open   *model.WebhookDeliveryDetail
	Hooks  []model.Webhook // whose log it is
}

// events are the choices of the filter by event.
func (l WebhookLog) events() (events []model.EventKind) {
	for _, hook := range l.Hooks {
		if !hook.IsRelay() {
			events = append(events, model.Map(rules.WebhookEvents, func(rule rules.EventRule) model.EventKind { return rule.Kind })...)
			events = append(events, model.RoomReminder)
			continue
		}
		if hook.Events.Has(model.AllEvents) {
			events = append(events, model.Map(relay.Of(hook.Owner.Connection.Kind).Events, func(event relay.EventType) model.EventKind { return event.Name })...)
		}
		events = append(events, hook.Events...)
	}
	events = slices.DeleteFunc(append(events, model.Ping, l.Filter.Event), func(event model.EventKind) bool { return event == "" || event == model.AllEvents })
	return slices.Compact(slices.Sorted(slices.Values(events)))
}

func (l WebhookLog) address(filter model.WebhookLogFilter, cursor, open string) string {
	query := url.Values{}
	for name, value := range map[string]string{
		"status": string(filter.Status), "event": string(filter.Event), "q": filter.Search, "delivery": filter.Delivery, "thread": filter.Thread, "cursor": cursor, "open": open,
	} {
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
		filter := l.Filter
		filter.Status = status
		return Link{Label: label, Current: status == l.Filter.Status, Href: l.address(filter, "", "")}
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
