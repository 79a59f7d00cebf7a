package jobs

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"belfry/app/model"
	"belfry/db"
)

// dispatcher runs one queue. It sleeps until a commit, a finished job or its
// alarm wakes it.
type dispatcher struct {
	db     *db.DB
	log    *slog.Logger
	timing Timing
	queue  Queue
	wake   chan struct{}
	woke   atomic.Pointer[time.Time]
	jobs   sync.WaitGroup

	mu       sync.Mutex
	alarm    model.Time // of the next sweep
	running  map[int64]runningJob
	started  int64
	settlers []chan int64 // each waits to be told, when the queue is idle, how many jobs it has started
}

type runningJob struct {
	db.Job
	more chan struct{}
	// isReclaimed is set when the lane is claimed again before its last run has left.
	isReclaimed bool
}

func newDispatcher(database *db.DB, log *slog.Logger, timing Timing, queue Queue) *dispatcher {
	d := &dispatcher{
		db: database, log: log.With("queue", queue.Name), timing: timing, queue: queue,
		wake: make(chan struct{}, 1), running: map[int64]runningJob{}, alarm: database.Now(),
	}
	d.woke.Store(new(time.Now()))
	return d
}

func nudge(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// scheduled hears of a lane's new work: with no time if it has a job already.
func (d *dispatcher) scheduled(lane int64, at model.Time) {
	if at != 0 {
		d.sweepBy(at)
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if job, isRunning := d.running[lane]; isRunning {
		nudge(job.more)
	} else {
		nudge(d.wake)
	}
}

func (d *dispatcher) sweepBy(at model.Time) {
	if d.setAlarm(at) {
		nudge(d.wake)
	}
}

// setAlarm only ever brings the alarm forward, and tells whether it did.
func (d *dispatcher) setAlarm(at model.Time) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	old := d.alarm
	d.alarm = old.Earlier(at)
	return d.alarm != old
}

func (d *dispatcher) settle(ctx context.Context) (started int64, err error) {
	idle := make(chan int64, 1)
	d.mu.Lock()
	d.alarm, d.settlers = d.db.Now(), append(d.settlers, idle)
	d.mu.Unlock()
	nudge(d.wake)
	select {
	case started = <-idle:
		return started, nil
	case <-ctx.Done():
		return 0, fmt.Errorf("the %s queue is still busy: %w", d.queue.Name, ctx.Err())
	}
}

func (d *dispatcher) run(ctx context.Context) {
	defer d.jobs.Wait()
	leases := time.NewTicker(db.JobLease / 3)
	defer leases.Stop()
	for {
		d.woke.Store(new(time.Now()))
		if err := guarded(func() error { return d.step(ctx) }); err != nil && ctx.Err() == nil {
			d.log.Error("looking for work failed", "error", err)
			d.setAlarm(d.db.Now().Add(d.timing.Retry))
		}
		select {
		case <-ctx.Done():
			return
		case <-d.wake:
		case <-time.After(d.untilAlarm()):
		case <-leases.C:
			if err := d.db.Write(ctx, d.extendLeases); err != nil && ctx.Err() == nil {
				d.log.Error("extending leases failed", "error", err)
			}
		}
	}
}

func (d *dispatcher) untilAlarm() time.Duration {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.alarm.Sub(d.db.Now())
}

// step sweeps if the alarm has rung, and starts as many jobs as there is room for.
func (d *dispatcher) step(ctx context.Context) error {
	now := d.db.Now()
	d.mu.Lock()
	rang, room, settlers := d.alarm <= now, d.queue.Workers-len(d.running), len(d.settlers)
	if rang {
		d.alarm = now.Add(d.timing.Sweep)
	}
	d.mu.Unlock()

	var due []int64
	if rang {
		lanes, next, err := d.queue.Due(ctx, d.db.Queries, now)
		if err != nil {
			return err
		}
		due = lanes
		d.setAlarm(next)
	}
	claimed, err := d.claim(ctx, due, room)
	if err != nil {
		return err
	}

	d.mu.Lock()
	defer d.mu.Unlock()
	for _, lane := range due {
		nudge(d.running[lane].more)
	}
	for _, job := range claimed {
		d.start(ctx, job)
	}
	if room == d.queue.Workers && len(claimed) == 0 {
		for _, idle := range d.settlers[:settlers] {
			idle <- d.started
		}
		d.settlers = d.settlers[settlers:]
	}
	return nil
}

func (d *dispatcher) claim(ctx context.Context, due []int64, room int) ([]db.Job, error) {
	if len(due) == 0 && room == 0 {
		return nil, nil
	}
	return db.Writing(ctx, d.db, func(tx *db.Tx) ([]db.Job, error) {
		for _, lane := range due {
			if err := tx.Enqueue(d.queue.Name, lane, db.Swept); err != nil {
				return nil, err
			}
		}
		return tx.ClaimJobs(d.queue.Name, room)
	})
}

// start is called with the lock held.
func (d *dispatcher) start(ctx context.Context, job db.Job) {
	if old, isRunning := d.running[job.Lane]; isRunning {
		d.running[job.Lane] = runningJob{Job: job, more: old.more, isReclaimed: true}
		return
	}
	more := make(chan struct{}, 1)
	d.running[job.Lane] = runningJob{Job: job, more: more}
	d.started++
	d.jobs.Go(func() {
		lane := Lane{ID: job.Lane, More: more, Stopping: ctx.Done()}
		for again := true; again; job, again = d.leave(lane) {
			d.work(context.WithoutCancel(ctx), job, lane)
		}
		nudge(d.wake)
	})
}

// leave ends a lane's run, unless it has been claimed again meanwhile.
func (d *dispatcher) leave(lane Lane) (_ db.Job, again bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	job := d.running[lane.ID]
	if !job.isReclaimed || lane.IsStopping() {
		delete(d.running, lane.ID)
		return db.Job{}, false
	}
	job.isReclaimed = false
	d.running[lane.ID] = job
	return job.Job, true
}

func (d *dispatcher) work(ctx context.Context, job db.Job, lane Lane) {
	err := guarded(func() error { return d.queue.Drain(ctx, lane) })
	if err == nil {
		err = d.db.Write(ctx, func(tx *db.Tx) error {
			next, err := d.queue.NextDue(ctx, tx.Queries, job.Lane)
			if err != nil {
				return err
			}
			if err := tx.FinishJob(job); err != nil {
				return err
			}
			return tx.Schedule(job.Queue, job.Lane, next)
		})
	}
	if err == nil {
		return
	}
	d.log.Error("a job failed and will come back", "lane", job.Lane, "error", err)
	// On a full disk this fails too, until there is room again.
	for d.db.Write(ctx, func(tx *db.Tx) error { return tx.HideJob(job, d.timing.Retry) }) != nil {
		select {
		case <-lane.Stopping:
			return
		case <-time.After(d.timing.Retry):
		}
	}
	time.AfterFunc(d.timing.Retry+time.Millisecond, func() { nudge(d.wake) })
}

func (d *dispatcher) extendLeases(tx *db.Tx) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, job := range d.running {
		if err := tx.HideJob(job.Job, db.JobLease); err != nil {
			return err
		}
	}
	return nil
}

// guarded turns a panic into an error.
func guarded(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return f()
}
