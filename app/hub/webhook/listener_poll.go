package webhook

import (
	"context"
	"fmt"
	"sync"
	"time"

	"belfry/app/model"
	"belfry/db"
)

// polls holds the poll that each listener has open.
type polls struct {
	mu        sync.Mutex
	open      map[model.WebhookID]*poll
	isStopped bool
}

type poll struct {
	woken chan struct{}
	end   context.CancelFunc
}

// begin ends the listener's earlier poll, whose connection may have died unnoticed.
func (p *polls) begin(id model.WebhookID, end context.CancelFunc) *poll {
	p.mu.Lock()
	defer p.mu.Unlock()
	if earlier := p.open[id]; earlier != nil {
		earlier.end()
	}
	if p.isStopped {
		end()
	}
	p.open[id] = &poll{woken: make(chan struct{}, 1), end: end}
	return p.open[id]
}

func (p *polls) finish(id model.WebhookID, done *poll) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.open[id] == done {
		delete(p.open, id)
	}
}

// scheduled hears of every commit that gives a webhook work.
func (p *polls) scheduled(work db.Work) {
	if work.Queue != db.WebhookQueue {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if open := p.open[model.WebhookID(work.Lane)]; open != nil {
		select {
		case open.woken <- struct{}{}:
		default:
		}
	}
}

// EndListenerPolls ends the polls that are open, and has later ones wait for nothing. It is for a shutdown.
func (e *Endpoints) EndListenerPolls() {
	e.polls.mu.Lock()
	defer e.polls.mu.Unlock()
	e.polls.isStopped = true
	for _, open := range e.polls.open {
		open.end()
	}
}

// AwaitListenerDelivery returns when a listener has a delivery that is due, when it has been switched on or off, or after the wait.
func (e *Endpoints) AwaitListenerDelivery(ctx context.Context, user model.User, id model.WebhookID, run string, wait time.Duration) error {
	row, err := runningListener(ctx, e.db.Queries, user, id, run)
	if err != nil {
		return err
	}
	if err := e.noteSeen(ctx, row); err != nil {
		return err
	}
	waiting, end := context.WithTimeout(ctx, min(wait, model.ListenerWait))
	defer end()
	open := e.polls.begin(id, end)
	defer e.polls.finish(id, open)
	for wasActive := row.IsActive; ; {
		if row, err = runningListener(ctx, e.db.Queries, user, id, run); err != nil || row.IsActive != wasActive {
			return err
		}
		due, err := listenerDueAt(ctx, e.db.Queries, id)
		if err != nil {
			return err
		}
		var retry <-chan time.Time
		if now := e.db.Now(); due > now {
			retry = time.After(due.Sub(now))
		} else if due != 0 {
			return nil
		}
		select {
		case <-open.woken:
		case <-retry:
		case <-waiting.Done():
			return nil
		}
	}
}

// noteSeen keeps a listener from being removed.
func (e *Endpoints) noteSeen(ctx context.Context, seen db.Webhook) error {
	if e.db.Now().Sub(seen.ListenerSeenAt) < seenEvery {
		return nil
	}
	return e.db.Write(ctx, func(tx *db.Tx) error {
		row, err := db.OrZero(tx.WebhookByID(ctx, seen.ID))
		if err != nil || row.ID == 0 {
			return model.Wrap(err, "read webhook %d", seen.ID)
		}
		if tx.Now.Sub(row.ListenerSeenAt) >= absentAfter {
			if err := forgetFailures(ctx, tx, &row); err != nil {
				return err
			}
		}
		return markSeen(ctx, tx, &row)
	})
}

func listenerDueAt(ctx context.Context, q *db.Queries, id model.WebhookID) (model.Time, error) {
	row, err := db.OrZero(q.WebhookDueTime(ctx, id))
	if err != nil {
		return 0, fmt.Errorf("read when listener %d is due: %w", id, err)
	}
	return laneDueAt(row), nil
}
