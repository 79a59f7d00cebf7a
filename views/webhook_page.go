package views

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/dustin/go-humanize"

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

type stateTag struct {
	tone  Tone
	label string
}

// shownState leaves out the failures of a listener that is away, since they are forgotten when it comes back.
func shownState(hook model.Webhook) model.WebhookState {
	if hook.IsUnattended() && hook.IsActive {
		return model.WebhookHealthy
	}
	return hook.State()
}

func webhookStateOf(hook model.Webhook) stateTag {
	switch state := shownState(hook); {
	case state != model.WebhookHealthy || hook.Listener == nil:
		return webhookStates[state]
	case hook.IsUnattended():
		return stateTag{Muted, hook.Summary()}
	default:
		return stateTag{Good, hook.Summary()}
	}
}

var webhookStates = map[model.WebhookState]stateTag{
	model.WebhookHealthy:  {Good, "Healthy"},
	model.WebhookFailing:  {Warn, "Failing"},
	model.WebhookProbing:  {Bad, "Down"},
	model.WebhookOff:      {Muted, "Off"},
	model.WebhookDisabled: {Bad, "Switched off"},
}

func webhookEventWords(hook model.Webhook) string {
	switch events := hook.Events; {
	case events.Has(model.AllEvents) && len(events) > 1:
		return "All events, and " + strconv.Itoa(len(events)-1) + " restricted"
	case hook.IsRelay() && !events.Has(model.AllEvents) && len(events) > 0 && len(events) <= 3:
		return strings.Join(model.Map(events, func(event model.EventKind) string { return string(event) }), ", ")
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

func webhookDeliveries(count int64) string {
	if count == 1 {
		return "1 delivery"
	}
	return fmt.Sprint(count, " deliveries")
}

// maxPayloadShown keeps a page small, since a forge's webhook can have 25 MB.
const maxPayloadShown = 64 << 10

func webhookPretty(payload string) string {
	if len(payload) > maxPayloadShown {
		return strings.ToValidUTF8(payload[:maxPayloadShown/16], "") + "…"
	}
	var pretty bytes.Buffer
	// Deep nesting makes the indented text many times longer.
	if json.Indent(&pretty, []byte(payload), "", "  ") != nil || pretty.Len() > 4*maxPayloadShown {
		return payload
	}
	return pretty.String()
}

func webhookSize(bytes int64) string { return humanize.Bytes(uint64(bytes)) }

func webhookDuration(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%d ms", max(1, d.Milliseconds()))
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}
