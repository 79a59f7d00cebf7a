package github

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

const (
	// RedeliveryWindow is for how long GitHub can send a webhook again.
	RedeliveryWindow = 3 * 24 * time.Hour
	// logDelay is how long an attempt may take to appear in the log, behind later ones.
	logDelay = time.Minute
	// maxLogEntries is how far back one reading of the log goes.
	maxLogEntries = 5000
)

// Attempt is an entry of a webhook's delivery log.
type Attempt struct {
	ID           int64      `json:"id"`
	GUID         string     `json:"guid"` // the same for every attempt at one webhook
	Event        string     `json:"event"`
	At           forge.Time `json:"delivered_at"`
	IsRedelivery bool       `json:"redelivery"`
	Status       string     `json:"status"`
	Code         int        `json:"status_code"`
}

// HasArrived tells whether the receiver accepted the webhook.
func (a Attempt) HasArrived() bool { return a.Code/100 == 2 }

// DeliveryLog is the newest part of a webhook's delivery log.
type DeliveryLog struct {
	// Attempts has the newest first. It may go back further than was asked for.
	Attempts []Attempt
	// Now is the time by GitHub's clock.
	Now model.Time
	// IsCut says that the log has more new attempts than one reading takes.
	IsCut bool

	after model.Time
}

// DeliveryLog reads the attempts that were made after a time, by GitHub's clock.
func (a *App) DeliveryLog(ctx context.Context, after model.Time) (DeliveryLog, error) {
	const path = "/app/hook/deliveries"
	// The first page is short, since it is also read for GitHub's clock, and a quiet App has no more.
	log := DeliveryLog{}
	header, err := a.client.Do(ctx, http.MethodGet, fmt.Sprint(path, "?per_page=", failuresToReport), nil, &log.Attempts)
	if err != nil {
		return log, asAppFault(err)
	}
	log.Now = model.At(a.dateOf(header))
	log.after = max(after, log.Now.Add(-RedeliveryWindow))
	goesOn := func(page []Attempt) bool { return len(page) > 0 && page[len(page)-1].At.Time > log.after }
	if header.Get("Link") == "" || !goesOn(log.Attempts) {
		return log, nil
	}
	log.Attempts = nil
	err = rest.Walk(ctx, a.client, path+"?per_page=100", func(page []Attempt) bool {
		log.Attempts = append(log.Attempts, page...)
		log.IsCut = goesOn(page) && len(log.Attempts) >= maxLogEntries
		return goesOn(page) && !log.IsCut
	})
	return log, asAppFault(err)
}

// CompleteUntil is the time up to which the log will gain no more attempts.
func (l DeliveryLog) CompleteUntil() model.Time { return max(l.after, l.Now.Add(-logDelay)) }

// Settled has the GUIDs of the webhooks that have arrived, or have been sent again.
func (l DeliveryLog) Settled() map[string]bool {
	settled := map[string]bool{}
	for _, attempt := range l.Attempts {
		if attempt.HasArrived() || attempt.IsRedelivery {
			settled[attempt.GUID] = true
		}
	}
	return settled
}

// Missed lists the new attempts that failed and were not repeated, up to CompleteUntil. It reports whether later ones have failed too.
func (l DeliveryLog) Missed() (missed []Attempt, hasLater bool) {
	settled := l.Settled()
	for _, attempt := range l.Attempts {
		switch {
		case settled[attempt.GUID] || attempt.At.Time <= l.after || attempt.Event == "ping":
		case attempt.At.Time > l.CompleteUntil():
			hasLater = true
		default:
			missed = append(missed, attempt)
		}
	}
	return missed, hasLater
}

// Fault says that the webhook keeps failing, or is empty. It ignores a run of failures that ended before upSince.
func (l DeliveryLog) Fault(upSince model.Time) string {
	newest := l.Attempts[:min(len(l.Attempts), failuresToReport)]
	if len(newest) < failuresToReport || newest[0].At.Time < upSince || slices.ContainsFunc(newest, Attempt.HasArrived) {
		return ""
	}
	return fmt.Sprintf("keeps failing (%.100s)", newest[0].Status)
}

// Redeliver asks GitHub to send an attempt's webhook again. That happens after it has answered.
func (a *App) Redeliver(ctx context.Context, attempt int64) error {
	_, err := a.client.Do(ctx, http.MethodPost, rest.Path("/app/hook/deliveries/%d/attempts", attempt), nil, nil)
	return err
}
