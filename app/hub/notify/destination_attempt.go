package notify

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"belfry/app/chat"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// Nothing is tried while nothing is due. So a failure of a message that came this long after the last failure
// begins a new run, and a hold that is this long does not count towards the run's length.
const failureRunGap = 24 * time.Hour

// A token counts as refused only after this many denials in a row. ntfy now and then
// denies a good one while it has other requests from the same IP address.
const maxDenials = 3

// chatAttempt is one attempt at a destination, as it was when the attempt began.
type chatAttempt struct {
	chat.Outcome
	to db.Destination
	// waitingSince is when the oldest news in the message came. It is none for a test, which never switches a destination off.
	waitingSince model.Time
	dueSince     model.Time // when that news was free to leave, after any hold
	// isAtFormerAddress is set if the address was changed or removed meanwhile. The outcome then says nothing of the destination.
	isAtFormerAddress bool
	hasSwitchedOff    bool
}

// isDenied tells whether the service has refused the token for a notification.
func (a chatAttempt) isDenied() bool { return a.Fate == chat.Unauthorized && a.waitingSince != 0 }

// stopsLane tells whether the destination's other messages wait until it has been tried again.
func (a chatAttempt) stopsLane() bool {
	return a.Fate == chat.Down || a.isDenied() && !a.hasSwitchedOff
}

// problem is a sentence without its full stop.
func (a chatAttempt) problem() string { return chat.Of(a.to.Kind).Name() + " " + a.Problem }

// recordChatAttempt updates a destination's rate limit, breaker and last outcome, and switches it off if it is gone.
func (s *Notifier) recordChatAttempt(ctx context.Context, attempt *chatAttempt) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		row, err := tx.DestinationByID(ctx, attempt.to.ID)
		if db.Missing(err) || err == nil && !bytes.Equal(row.SealedAddress, attempt.to.SealedAddress) {
			attempt.isAtFormerAddress = true
			return nil
		} else if err != nil {
			return fmt.Errorf("read destination %d: %w", attempt.to.ID, err)
		}
		wasDown := row.ProbeAt != 0
		s.applyChatAttempt(&row, *attempt, tx.Now)
		if why := s.whyToSwitchOff(row, *attempt, tx.Now); why != "" {
			row.IsActive, row.DisabledBecause, row.ProbeAt, attempt.hasSwitchedOff = false, why, 0, true
			if err := s.noticeSwitchedOff(ctx, tx, row); err != nil {
				return err
			}
		}
		if chat.Of(row.Kind).UsesBot && attempt.Fate == chat.Taken { // The bot's token can be mended in Slack alone.
			if err := endSlackBotNotice(ctx, tx); err != nil {
				return err
			}
		}
		if wasDown && row.ProbeAt == 0 {
			if err := wakeLane(tx, laneOfDestination(row)); err != nil {
				return err
			}
		}
		return saveDestination(ctx, tx, row)
	})
}

func (s *Notifier) applyChatAttempt(row *db.Destination, attempt chatAttempt, now model.Time) {
	pace, backoff := chat.Of(row.Kind).Pace, s.cfg.Backoff()
	wait := min(attempt.Wait, backoff.Ceiling())
	if attempt.Fate == chat.Limited && wait == 0 {
		wait = backoff.Probe()
	}
	if attempt.Fate != chat.Down {
		row.BurstFreeAt = pace.Spend(row.BurstFreeAt, now)
	}
	if wait > 0 {
		row.BurstFreeAt = pace.WaitUntil(row.BurstFreeAt, now.Add(wait))
	}
	if attempt.isDenied() {
		row.Denials++
	} else if attempt.Fate != chat.Unauthorized {
		row.Denials = 0
	}
	if attempt.Fate == chat.Taken {
		row.SucceededAt, row.FailedAt, row.Problem, row.Failures, row.FirstFailedAt, row.ProbeAt = now, 0, "", 0, 0, 0
		return
	}
	if cmp.Or(attempt.waitingSince, now).Sub(row.FailedAt) > failureRunGap {
		row.Failures, row.FirstFailedAt = 0, 0
	} else if held := min(attempt.dueSince, now).Sub(row.FailedAt); held > failureRunGap && row.FirstFailedAt != 0 {
		row.FirstFailedAt = row.FirstFailedAt.Add(held)
	}
	row.FailedAt, row.Problem, row.ProbeAt = now, attempt.problem(), 0
	if !attempt.stopsLane() && attempt.Fate != chat.Broke {
		return
	}
	row.Failures, row.FirstFailedAt = row.Failures+1, cmp.Or(row.FirstFailedAt, now)
	// One message that the service fails on must not stop the others.
	if attempt.stopsLane() || row.Failures >= rules.BreakerFailures {
		row.ProbeAt = now.Add(min(backoff.Delay(int(row.Failures), rand.Float64(), 0), backoff.Probe()))
	}
}

// whyToSwitchOff is a clause, or empty if the destination stays as it is.
func (s *Notifier) whyToSwitchOff(row db.Destination, attempt chatAttempt, now model.Time) string {
	switch {
	case !row.IsActive || attempt.waitingSince == 0:
		return ""
	case attempt.Fate == chat.Gone || row.Denials >= maxDenials:
		return attempt.problem()
	case row.ProbeAt != 0 && now.Sub(row.FirstFailedAt) >= s.cfg.WebhookDisableAfter:
		return "every attempt since " + row.FirstFailedAt.UTC().Format("2 Jan 15:04 MST") + " has failed"
	default:
		return ""
	}
}

func (s *Notifier) noticeSwitchedOff(ctx context.Context, tx *db.Tx, row db.Destination) error {
	return s.RaiseNotice(ctx, tx, model.Notice{
		Topic: destinationTopic(row.ID), About: model.NoticeSubject{Destination: row.ID, User: row.UserID}, Path: model.DestinationsPath,
		Message: fmt.Sprintf("Belfry no longer sends to your chat destination “%s”, because %s.", row.Name, row.DisabledBecause),
	})
}
