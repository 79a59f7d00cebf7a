package notify

import (
	"context"
	"fmt"
	"sync"
	"time"

	"belfry/app/model"
	"belfry/app/send"
	"belfry/db"
)

// Outage is the state of a channel's server, or of a destination. While that is down, one message in
// each probe interval tries it. The other messages wait, and use none of their retries.
type Outage struct {
	Since   model.Time // none while the server is up
	ProbeAt model.Time // nothing is tried before then. A rate limit sets it too
	Summary string     // for recipients
}

// delay is when something that is due at due can next be tried.
func (o Outage) delay(due model.Time) model.Time {
	if due == 0 {
		return 0
	}
	return max(due, o.ProbeAt)
}

// outages are those of the channels' servers. They are kept in memory only, since a restart is a good moment to try again.
type outages struct {
	sync.Mutex
	byChannel map[model.Channel]Outage
}

// Outage is the state of a channel's server.
func (s *Notifier) Outage(channel model.Channel) Outage {
	s.outages.Lock()
	defer s.outages.Unlock()
	return s.outages.byChannel[channel]
}

// laneOutage is what keeps a lane waiting: the outage of its destination, or else of its channel's server.
func (s *Notifier) laneOutage(ctx context.Context, q *db.Queries, lane model.Lane) (Outage, error) {
	if lane.Destination == 0 {
		return s.Outage(lane.Channel), nil
	}
	row, err := db.OrZero(q.DestinationByID(ctx, lane.Destination))
	return outageOfDestination(row), model.Wrap(err, "read %s", lane)
}

// MayAttempt tells whether a lane may try a message now.
func (s *Notifier) MayAttempt(ctx context.Context, lane model.Lane) (bool, error) {
	if lane.Destination == 0 {
		return s.mayTryServer(lane.Channel), nil
	}
	row, err := db.OrZero(s.db.DestinationByID(ctx, lane.Destination))
	return row.IsActive && outageOfDestination(row).ProbeAt <= s.db.Now(), model.Wrap(err, "read %s", lane)
}

// mayTryServer says yes once in each probe interval during an outage, and that message is the probe.
func (s *Notifier) mayTryServer(channel model.Channel) bool {
	s.outages.Lock()
	defer s.outages.Unlock()
	outage, isDown := s.outages.byChannel[channel]
	if now := s.db.Now(); isDown {
		if outage.ProbeAt > now {
			return false
		}
		outage.ProbeAt = now.Add(s.cfg.Backoff().Probe())
		s.outages.byChannel[channel] = outage
	}
	return true
}

// noteServer learns from an attempt whether the server is up, and tells whether it has just come back.
func (s *Notifier) noteServer(channel model.Channel, failure *send.Failure) (isBack bool) {
	s.outages.Lock()
	defer s.outages.Unlock()
	outage, wasDown := s.outages.byChannel[channel]
	if failure == nil || failure.Remedy != send.AwaitServer {
		if wasDown {
			s.log.Info("the server is back", "channel", channel)
			delete(s.outages.byChannel, channel)
		}
		return wasDown
	}
	if !wasDown {
		s.log.Warn("the server is down, and all waits for it", "channel", channel, "error", failure.Err)
		outage.Since = s.db.Now()
	}
	backoff := s.cfg.Backoff()
	wait := min(max(backoff.Probe(), failure.RetryAfter), backoff.Ceiling())
	outage.ProbeAt, outage.Summary = s.db.Now().Add(wait), failure.Summary
	if s.outages.byChannel == nil {
		s.outages.byChannel = map[model.Channel]Outage{}
	}
	s.outages.byChannel[channel] = outage
	return false
}

// An outage that ends sooner is not worth an administrator's attention.
const outageNoticeAfter = 10 * time.Minute

// noticeOutage keeps a notice above the administrators' inboxes while a server
// stays down. It is the one notice that is not mailed.
func (s *Notifier) noticeOutage(ctx context.Context, tx *db.Tx, channel model.Channel) error {
	topic, outage := "outage:"+string(channel), s.Outage(channel)
	if outage.Since == 0 {
		return model.Wrap(tx.DeleteNotices(ctx, topic), "end the notice of the %s outage", channel)
	}
	if tx.Now.Sub(outage.Since) < outageNoticeAfter {
		return nil
	}
	admins, err := tx.ActiveAdmins(ctx)
	if err != nil {
		return fmt.Errorf("list the administrators: %w", err)
	}
	notice := model.Notice{Topic: topic, Message: outage.Summary + ". Nothing is lost: all waits until it is back.", Path: "/admin/status"}
	for _, admin := range admins {
		if _, err := insertNotice(ctx, tx, admin, notice); err != nil {
			return err
		}
	}
	return nil
}

func (o Outage) sentence() string { return o.Summary + "; this leaves when it is back" }
