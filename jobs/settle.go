package jobs

import (
	"context"
	"fmt"
)

// Settle returns when all due work is done, including work that became due as a result.
// It goes round the queues until a round in which no job has run.
func (r *Runner) Settle(ctx context.Context) error {
	for {
		var endedBefore, startedAfter int64
		for _, d := range r.dispatchers {
			started, running := d.count()
			endedBefore += started - running
		}
		for _, d := range r.dispatchers {
			if err := d.settle(ctx); err != nil {
				return err
			}
		}
		for _, d := range r.dispatchers {
			started, _ := d.count()
			startedAfter += started
		}
		if startedAfter == endedBefore {
			return nil
		}
	}
}

// count is how many jobs have started so far, and how many of them are still running.
func (d *dispatcher) count() (started, running int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.started, int64(len(d.running))
}

// settle sweeps now and waits until the queue is idle.
func (d *dispatcher) settle(ctx context.Context) error {
	if !d.mayHaveWork(ctx) {
		return nil
	}
	idle := make(chan struct{})
	d.mu.Lock()
	d.alarm, d.idleWaiters = d.db.Now(), append(d.idleWaiters, idle)
	d.mu.Unlock()
	nudge(d.wake)
	select {
	case <-idle:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("the %s queue is still busy: %w", d.queue.Name, ctx.Err())
	}
}

// mayHaveWork only reads, which costs far less than waking the dispatcher to claim nothing.
func (d *dispatcher) mayHaveWork(ctx context.Context) bool {
	d.mu.Lock()
	hasJobs := d.hasNewJob || len(d.running) > 0
	d.hasNewJob = false
	d.mu.Unlock()
	if hasJobs {
		return true
	}
	var due []int64
	err := guarded(func() (err error) {
		due, _, err = d.queue.Due(ctx, d.db.Queries, d.db.Now())
		return err
	})
	return err != nil || len(due) > 0 // The dispatcher meets the error too, and logs it.
}
