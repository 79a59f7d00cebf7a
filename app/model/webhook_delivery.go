package model

import (
	"fmt"

	"github.com/dustin/go-humanize"
)

// WebhookStatus is where one delivery of a webhook stands.
type WebhookStatus string

// A delivery is pending through all its retries, and failed only once it is given up.
const (
	WebhookPending   WebhookStatus = "pending"
	WebhookDelivered WebhookStatus = "delivered"
	WebhookFailed    WebhookStatus = "failed"
)

// WebhookStatuses lists the statuses, the one that a delivery starts in first.
var WebhookStatuses = []WebhookStatus{WebhookPending, WebhookDelivered, WebhookFailed}

// WebhookDelivery is one event on its way to one webhook.
type WebhookDelivery struct {
	ID            string // as the receiver sees it
	Position      int64
	Webhook       Webhook
	Event         EventKind
	EventID       string
	Message       string
	Status        WebhookStatus
	Attempts      int64
	Problem       string // of the latest attempt
	IsRedelivery  bool
	HasRedelivery bool
	IsOutdated    bool // a reminder that was dropped, or what waited when the webhook became a relay or ceased to be one
	IsSkipped     bool // by hand
	IsHeld        bool // behind a delivery that has failed, on an ordered webhook
	DueAt         Time // none unless pending, or while it waits for a probe to succeed
	CreatedAt     Time
}

// Path is where the delivery's actions are posted.
func (d WebhookDelivery) Path() string { return d.Webhook.Path() + "/deliveries/" + d.ID }

// Summary says what became of the delivery, and whose fault it was.
func (d WebhookDelivery) Summary() string {
	switch {
	case d.Status == WebhookDelivered && d.Attempts == 1:
		return "Delivered"
	case d.Status == WebhookDelivered:
		return "Delivered on the " + ordinal(d.Attempts) + " attempt"
	case d.IsSkipped && d.Attempts == 0:
		return "Skipped by hand"
	case d.IsSkipped:
		return d.Problem + ". Skipped by hand"
	case d.IsOutdated && d.Attempts == 0:
		return "Dropped as out of date"
	case d.IsOutdated:
		return d.Problem + ". Dropped as out of date"
	case d.Status == WebhookFailed && d.Attempts == 0:
		return "Missed while the webhook was switched off"
	case d.Status == WebhookFailed && d.Attempts == 1:
		return d.Problem + ". Gave up after one attempt"
	case d.Status == WebhookFailed:
		return fmt.Sprintf("%s. Gave up after %d attempts", d.Problem, d.Attempts)
	case d.Attempts > 0:
		return d.Problem
	case d.Webhook.IsUnattended():
		return "Waiting for the listener to connect"
	case d.IsHeld:
		return "Waiting behind an earlier delivery"
	case d.DueAt == 0:
		return "Waiting until the endpoint answers again"
	default:
		return "Waiting to be sent"
	}
}

func ordinal(n int64) string {
	if n <= 10 {
		return [...]string{"", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"}[n]
	}
	return humanize.Ordinal(int(n))
}

// WebhookDeliveryDetail is a delivery with what was sent, and its latest attempts, newest first.
type WebhookDeliveryDetail struct {
	WebhookDelivery
	ForgeDeliveryID string // of a webhook that is relayed, if the forge gave one
	Method          string
	Payload         string // only its start, if it is large
	BodySize        int64
	Curl            CurlCommand
	History         []Attempt
}

// CurlCommand sends a delivery again from a shell. It holds no secret.
type CurlCommand struct {
	Text      string
	Variables []CurlVariable // to be set first
	Files     []CurlFile     // to be downloaded first
}

// CurlVariable is a shell variable that stands for a secret.
type CurlVariable struct{ Name, Holds string }

// CurlFile is a part of a delivery that is too large to stand in the command.
type CurlFile struct {
	Name string
	Path string // from which it is downloaded
}

// WebhookLogFilter narrows the delivery log. An empty field lets all through.
type WebhookLogFilter struct {
	Status   WebhookStatus
	Event    EventKind
	Delivery string // the id of a delivery, of its event, or of the forge's delivery
	Thread   string // as people write it
	Search   string // an event, or any of the last two
}
