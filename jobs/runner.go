// Package jobs does Belfry's background work. Rows in the database are the
// truth about what is due; a job in goqite only says "drain this lane".
package jobs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"belfry/app/model"
	"belfry/db"
)

// Queue is one kind of work, divided into lanes that run side by side.
type Queue struct {
	Name db.Queue
	// Workers is how many lanes are drained at once.
	Workers int
	// Spare is how many more may run, in place of lanes that have been running for longer than slowLane.
	Spare int
	// Due is the sweep: the lanes with work at now, and the next time after now at which any has.
	Due func(ctx context.Context, q *db.Queries, now model.Time) (lanes []int64, next model.Time, err error)
	// NextDue is when one lane next has work, or zero. It runs in the transaction that ends
	// the lane's job, so a row added meanwhile cannot be left without a job. It must not
	// report as due a row that Drain would skip, or the lane would run in a loop.
	NextDue func(ctx context.Context, q *db.Queries, lane int64) (model.Time, error)
	// Drain does some or all of a lane's due work. After an error or a panic the job comes back.
	Drain func(ctx context.Context, lane Lane) error
}

// slowLane is how long a lane runs before a spare worker takes its place.
const slowLane = 250 * time.Millisecond

// Lane is one run of Drain. Its context outlives a shutdown, so that what is
// in flight can finish and be recorded.
type Lane struct {
	ID int64
	// More receives when work is scheduled for the lane while it runs.
	More <-chan struct{}
	// Added receives in place of More when the lane has a new row and nothing else has changed. It gives the row, or nil.
	Added <-chan *db.DueWebhookDelivery
	// Stopping is closed at shutdown: start nothing new.
	Stopping <-chan struct{}
}

// IsStopping tells whether Stopping is closed.
func (l Lane) IsStopping() bool {
	select {
	case <-l.Stopping:
		return true
	default:
		return false
	}
}

// cutShortAtShutdown is a Drain for work that can take minutes, and is taken up again at start.
func cutShortAtShutdown(work func(ctx context.Context, lane int64) error) func(context.Context, Lane) error {
	return func(ctx context.Context, lane Lane) error {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		go func() {
			select {
			case <-lane.Stopping:
				cancel()
			case <-ctx.Done():
			}
		}()
		if err := work(ctx, lane.ID); !lane.IsStopping() {
			return err
		}
		return nil
	}
}

// Timing holds a runner's intervals.
type Timing struct {
	Sweep time.Duration // between sweeps, if nothing says to look sooner
	Retry time.Duration // before a job that failed comes back
}

// stuckAfter is how long a dispatcher may go without waking before it counts as stuck.
// A healthy one wakes several times in each lease, if only to extend the leases.
const stuckAfter = 4 * db.JobLease

// Runner runs the jobs of several queues.
type Runner struct {
	db          *db.DB
	dispatchers []*dispatcher
	alive       atomic.Int64
	stop        context.CancelFunc
	stopped     sync.WaitGroup
}

// Start forgets the jobs of any earlier process, rebuilds them from the rows, and runs them until Stop.
func Start(ctx context.Context, database *db.DB, log *slog.Logger, timing Timing, queues ...Queue) (*Runner, error) {
	if err := database.Write(ctx, func(tx *db.Tx) error { return tx.DeleteJobs(ctx) }); err != nil {
		return nil, err
	}
	r := &Runner{db: database}
	for _, queue := range queues {
		r.dispatchers = append(r.dispatchers, newDispatcher(database, log, timing, queue))
	}
	database.OnSchedule(r.scheduled)
	ctx, r.stop = context.WithCancel(context.WithoutCancel(ctx))
	r.alive.Store(int64(len(queues)))
	for _, d := range r.dispatchers {
		r.stopped.Go(func() {
			defer r.alive.Add(-1)
			d.run(ctx)
		})
	}
	return r, nil
}

func (r *Runner) scheduled(work db.Work) {
	for _, d := range r.dispatchers {
		if d.queue.Name == work.Queue {
			d.scheduled(work)
		}
	}
}

// Stop starts nothing more, and waits for what is in flight.
func (r *Runner) Stop() {
	r.stop()
	r.stopped.Wait()
}

// Check fails when a queue is no longer being run, or is stuck.
func (r *Runner) Check() error {
	if r.alive.Load() < int64(len(r.dispatchers)) {
		return errors.New("the job runner has stopped")
	}
	for _, d := range r.dispatchers {
		if time.Since(*d.wokeAt.Load()) > stuckAfter {
			return fmt.Errorf("the %s queue is stuck", d.queue.Name)
		}
	}
	return nil
}

// Sweep makes every queue look for due work now.
func (r *Runner) Sweep() {
	for _, d := range r.dispatchers {
		d.setAlarm(r.db.Now())
		nudge(d.wake)
	}
}
