package views

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"belfry/app/model"
	"belfry/app/rules"
)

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
	model.WebhookDisabled: {Bad, "Switched off by Belfry"},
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
