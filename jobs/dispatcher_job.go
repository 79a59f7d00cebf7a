package jobs

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"belfry/db"
)

// maxAdded is how many new rows may wait for a lane to take them. After that it is told to read its rows again.
const maxAdded = 32

type runningJob struct {
	db.Job
	more  chan struct{}
	added chan *db.DueWebhookDelivery
	// isReclaimed is set when the lane is claimed again before its previous run has ended.
	isReclaimed bool
}

// start runs a job. If its lane is still running, that goroutine takes the job next.
// The caller holds d.mu.
func (d *dispatcher) start(ctx context.Context, job db.Job) {
	if old, isRunning := d.running[job.Lane]; isRunning {
		old.Job, old.isReclaimed = job, true
		d.running[job.Lane] = old
		return
	}
	more, added := make(chan struct{}, 1), make(chan *db.DueWebhookDelivery, maxAdded)
	d.running[job.Lane] = runningJob{Job: job, more: more, added: added}
	d.started++
	d.jobs.Go(func() {
		lane := Lane{ID: job.Lane, More: more, Added: added, Stopping: ctx.Done()}
		endWatch := d.watchForSlowness()
		for again := true; again; job, again = d.endRun(lane) {
			d.work(context.WithoutCancel(ctx), job, lane)
		}
		endWatch()
		nudge(d.wake)
	})
}

// watchForSlowness counts a lane as slow from slowLane on, until the function that it returns is called.
func (d *dispatcher) watchForSlowness() (end func()) {
	if d.queue.Spare == 0 {
		return func() {}
	}
	count := func(change int) {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.slow += change
	}
	timer := time.AfterFunc(slowLane, func() {
		count(1)
		nudge(d.wake)
	})
	return func() {
		if !timer.Stop() {
			count(-1)
		}
	}
}

// endRun ends a lane's run. If the lane was claimed again meanwhile, it returns the new job to run.
func (d *dispatcher) endRun(lane Lane) (_ db.Job, again bool) {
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
	err := d.drainAndFinish(ctx, job, lane)
	if err == nil {
		return
	}
	d.log.Error("a job failed and will come back", "lane", job.Lane, "error", err)
	// Postponing the job is a write, so on a full disk it fails too. Keep trying until there is space.
	for d.db.Write(ctx, func(tx *db.Tx) error { return tx.HideJob(job, d.timing.Retry) }) != nil {
		select {
		case <-lane.Stopping:
			return
		case <-time.After(d.timing.Retry):
		}
	}
	time.AfterFunc(d.timing.Retry+time.Millisecond, d.claimSoon)
}

// drainAndFinish drains the lane, then ends its job and schedules its next work in one transaction.
func (d *dispatcher) drainAndFinish(ctx context.Context, job db.Job, lane Lane) error {
	if err := guarded(func() error { return d.queue.Drain(ctx, lane) }); err != nil {
		return err
	}
	return d.db.WriteJobs(ctx, func(tx *db.Tx) error {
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
