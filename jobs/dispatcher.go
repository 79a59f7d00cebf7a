package jobs

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"belfry/app/model"
	"belfry/db"
)

// claimSlice is how many jobs one transaction adds or claims, so that thousands of lanes that are due together do not hold the writer.
const claimSlice = 64

// dispatcher runs one queue. It sleeps until a commit, a finished job or its
// alarm wakes it.
type dispatcher struct {
	db     *db.DB
	log    *slog.Logger
	timing Timing
	queue  Queue
	wake   chan struct{}
	handed chan struct{} // receives when a job has been added to claimed
	wokeAt atomic.Pointer[time.Time]
	jobs   sync.WaitGroup
	// mayHaveJobs is false once a claim has taken all there were, which saves a transaction after each job.
	mayHaveJobs atomic.Bool

	mu          sync.Mutex
	alarm       model.Time // of the next sweep
	claimed     []db.Job   // by the transactions that made them, and not started yet
	running     map[int64]runningJob
	slow        int // how many of those have been running for longer than slowLane
	started     int64
	hasNewJob   bool            // since Settle last looked
	idleWaiters []chan struct{} // each is closed once the queue is idle
}

func newDispatcher(database *db.DB, log *slog.Logger, timing Timing, queue Queue) *dispatcher {
	d := &dispatcher{
		db: database, log: log.With("queue", queue.Name), timing: timing, queue: queue,
		wake: make(chan struct{}, 1), handed: make(chan struct{}, 1), running: map[int64]runningJob{}, alarm: database.Now(),
	}
	d.wokeAt.Store(new(time.Now()))
	return d
}

func nudge(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// scheduled is called after a commit that gave a lane work.
func (d *dispatcher) scheduled(work db.Work) {
	if work.At != 0 {
		d.sweepBy(work.At)
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.hasNewJob = true
	switch job, isRunning := d.running[work.Lane]; {
	case work.Claimed != nil:
		d.claimed = append(d.claimed, *work.Claimed)
		nudge(d.handed)
	case !isRunning:
		d.claimSoon()
	case work.IsOnlyAdded && len(job.added) < cap(job.added): // d.mu keeps other senders out
		job.added <- work.Delivery
	default:
		d.mayHaveJobs.Store(true) // The run may be ending, and this is then a new job.
		nudge(job.more)
	}
}

func (d *dispatcher) claimSoon() {
	d.mayHaveJobs.Store(true)
	nudge(d.wake)
}

// sweepBy makes sure that a sweep runs no later than at.
func (d *dispatcher) sweepBy(at model.Time) {
	if d.setAlarm(at) {
		nudge(d.wake)
	}
}

// setAlarm moves the next sweep to at if that is earlier, and tells whether it did.
func (d *dispatcher) setAlarm(at model.Time) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	old := d.alarm
	d.alarm = old.Earlier(at)
	return d.alarm != old
}

func (d *dispatcher) run(ctx context.Context) {
	defer d.jobs.Wait()
	leases := time.NewTicker(db.JobLease / 3)
	defer leases.Stop()
	for {
		d.wokeAt.Store(new(time.Now()))
		if err := guarded(func() error { return d.step(ctx) }); err != nil && ctx.Err() == nil {
			d.log.Error("looking for work failed", "error", err)
			d.setAlarm(d.db.Now().Add(d.timing.Retry))
		}
		if d.sleep(ctx, leases.C); ctx.Err() != nil {
			return
		}
	}
}

// sleep returns when there may be jobs to claim. Meanwhile it starts those that come claimed.
func (d *dispatcher) sleep(ctx context.Context, leases <-chan time.Time) {
	for alarm := time.After(d.untilAlarm()); ; {
		select {
		case <-d.handed:
			d.mu.Lock()
			d.startClaimed(ctx)
			d.mu.Unlock()
			continue
		case <-ctx.Done():
		case <-d.wake:
		case <-alarm:
		case <-leases:
			d.mayHaveJobs.Store(true) // A lease may have ended.
			if err := d.db.Write(ctx, d.extendLeases); err != nil && ctx.Err() == nil {
				d.log.Error("extending leases failed", "error", err)
			}
		}
		return
	}
}

// room is how many more jobs may run. The caller holds d.mu.
func (d *dispatcher) room() int { return d.queue.Workers + min(d.slow, d.queue.Spare) - len(d.running) }

// startClaimed starts as many of the jobs that came claimed as there is room for. The caller holds d.mu.
func (d *dispatcher) startClaimed(ctx context.Context) {
	for len(d.claimed) > 0 && d.room() > 0 {
		d.start(ctx, d.claimed[0])
		d.claimed = d.claimed[1:]
	}
}

func (d *dispatcher) untilAlarm() time.Duration {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.alarm.Sub(d.db.Now())
}

// step sweeps if a sweep is due, and starts as many jobs as there are free workers.
func (d *dispatcher) step(ctx context.Context) error {
	now := d.db.Now()
	d.mu.Lock()
	d.startClaimed(ctx)
	isSweepDue, isIdle, idleWaiters := d.alarm <= now, len(d.running) == 0, len(d.idleWaiters)
	room := min(d.room(), claimSlice)
	if isSweepDue {
		d.alarm = now.Add(d.timing.Sweep)
	}
	d.mu.Unlock()

	var due []int64
	if isSweepDue {
		lanes, next, err := d.queue.Due(ctx, d.db.Queries, now)
		if err != nil {
			return err
		}
		due = lanes
		d.setAlarm(next)
	}
	var claimed []db.Job
	if d.mayHaveJobs.Swap(false) || isSweepDue {
		var err error
		if claimed, err = d.claim(ctx, due, room); err != nil {
			return err // The sweep that follows claims again.
		}
		if len(claimed) >= room {
			d.mayHaveJobs.Store(true)
		}
	}

	d.mu.Lock()
	defer d.mu.Unlock()
	for _, lane := range due {
		nudge(d.running[lane].more)
	}
	for _, job := range claimed {
		d.start(ctx, job)
	}
	if len(claimed) == claimSlice {
		nudge(d.wake)
	}
	if isIdle && len(claimed)+len(d.claimed) == 0 {
		for _, idle := range d.idleWaiters[:idleWaiters] {
			close(idle)
		}
		d.idleWaiters = d.idleWaiters[idleWaiters:]
	}
	return nil
}

func (d *dispatcher) claim(ctx context.Context, due []int64, room int) (claimed []db.Job, err error) {
	if len(due) == 0 && room <= 0 {
		return nil, nil
	}
	for ; len(due) > claimSlice; due = due[claimSlice:] {
		if err := d.db.WriteJobs(ctx, func(tx *db.Tx) error { return d.enqueue(tx, due[:claimSlice]) }); err != nil {
			return nil, err
		}
	}
	err = d.db.WriteJobs(ctx, func(tx *db.Tx) (err error) {
		if err = d.enqueue(tx, due); err == nil {
			claimed, err = tx.ClaimJobs(d.queue.Name, room)
		}
		return err
	})
	return claimed, err
}

func (d *dispatcher) enqueue(tx *db.Tx, lanes []int64) error {
	for _, lane := range lanes {
		if err := tx.Enqueue(d.queue.Name, lane, db.Swept); err != nil {
			return err
		}
	}
	return nil
}
