package jobs

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"belfry/app/model"
	"belfry/db"
)

// tally is a queue whose work is a number per lane.
type tally struct {
	t      *testing.T
	db     *db.DB
	during func(Lane) error // runs in each Drain, after it has looked at its lane

	mu      sync.Mutex
	waiting map[int64]int
	dueAt   model.Time
	active  map[int64]bool
	done    chan int64
}

func newTally(t *testing.T) *tally {
	t.Helper()
	database, err := db.Open(t.Context(), db.Options{Path: filepath.Join(t.TempDir(), "belfry.db"), Clock: time.Now, Throwaway: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = database.Close() })
	return &tally{
		t: t, db: database, during: func(Lane) error { return nil },
		waiting: map[int64]int{}, active: map[int64]bool{}, done: make(chan int64, 10000),
	}
}

// start runs the queue with no sweep to fall back on.
func (q *tally) start() *Runner {
	q.t.Helper()
	queue := Queue{Name: db.WebhookQueue, Workers: 4, Due: q.due, NextDue: q.nextDue, Drain: q.drain}
	runner, err := Start(q.t.Context(), q.db, slog.New(slog.DiscardHandler), Timing{Sweep: time.Hour, Retry: time.Millisecond}, queue)
	if err != nil {
		q.t.Fatal(err)
	}
	q.t.Cleanup(runner.Stop)
	return runner
}

func (q *tally) add(lane int64, after time.Duration) {
	q.addBy(lane, after, func(tx *db.Tx) error { return tx.Schedule(db.WebhookQueue, lane, q.dueAt) })
}

// addClaimed adds work whose job, if it needs one, comes claimed.
func (q *tally) addClaimed(lane int64) {
	q.addBy(lane, 0, func(tx *db.Tx) error { return tx.ScheduleAdded(db.WebhookQueue, []db.Added{{Lane: lane}}) })
}

func (q *tally) addBy(lane int64, after time.Duration, schedule func(*db.Tx) error) {
	err := q.db.Write(context.Background(), func(tx *db.Tx) error {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.waiting[lane]++
		q.dueAt = tx.Now.Add(after)
		return schedule(tx)
	})
	if err != nil {
		q.t.Error(err)
	}
}

func (q *tally) due(_ context.Context, _ *db.Queries, now model.Time) (lanes []int64, next model.Time, _ error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.dueAt > now {
		return nil, q.dueAt, nil
	}
	for lane, count := range q.waiting {
		if count > 0 {
			lanes = append(lanes, lane)
		}
	}
	return lanes, 0, nil
}

func (q *tally) nextDue(_ context.Context, _ *db.Queries, lane int64) (model.Time, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.waiting[lane] == 0 {
		return 0, nil
	}
	return q.dueAt, nil
}

func (q *tally) drain(_ context.Context, lane Lane) error {
	q.mu.Lock()
	if q.active[lane.ID] {
		q.t.Errorf("lane %d runs twice at once", lane.ID)
	}
	q.active[lane.ID] = true
	seen := q.waiting[lane.ID]
	q.mu.Unlock()
	defer func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.active[lane.ID] = false
	}()
	if err := q.during(lane); err != nil {
		return err
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting[lane.ID] -= seen
	for range seen {
		q.done <- lane.ID
	}
	return nil
}

func (q *tally) wantDone(count int) {
	q.t.Helper()
	for i := range count {
		select {
		case <-q.done:
		case <-time.After(db.JobLease/3 - time.Second): // the claim that follows each extension of the leases must not be what saves a lane
			q.t.Fatalf("%d of %d were done", i, count)
		}
	}
}

func TestNoLaneIsStrandedOrDoubledUnderConcurrentWork(t *testing.T) {
	t.Parallel()
	q := newTally(t)
	q.start()
	var writers sync.WaitGroup
	for writer := range 4 {
		writers.Go(func() {
			for i := range 300 {
				if lane := int64(i % 7); writer < 2 {
					q.add(lane, 0)
				} else {
					q.addClaimed(lane)
				}
			}
		})
	}
	writers.Wait()
	q.wantDone(1200)
}

func TestWorkAddedWhileALaneRunsIsSignalledAndDone(t *testing.T) {
	t.Parallel()
	q := newTally(t)
	var once sync.Once
	q.during = func(lane Lane) error {
		once.Do(func() {
			q.add(lane.ID, 0)
			<-lane.More
		})
		return nil
	}
	q.start()
	q.add(1, 0)
	q.wantDone(2)
}

func TestJobsThatComeClaimedWaitForAFreeWorker(t *testing.T) {
	t.Parallel()
	q := newTally(t)
	var running atomic.Int64
	release := make(chan struct{})
	q.during = func(Lane) error {
		defer running.Add(-1)
		if now := running.Add(1); now > 4 {
			t.Errorf("%d lanes run on 4 workers", now)
		}
		<-release
		return nil
	}
	q.start()
	for lane := range int64(20) {
		q.addClaimed(lane)
	}
	close(release)
	q.wantDone(20)
}

func TestAJobThatFailsOrPanicsAlwaysComesBack(t *testing.T) {
	t.Parallel()
	q := newTally(t)
	var runs atomic.Int64
	q.during = func(Lane) error {
		switch run := runs.Add(1); {
		case run <= 5:
			panic("broken")
		case run <= 10:
			return errors.New("broken")
		}
		return nil
	}
	runner := q.start()
	q.add(1, 0)
	q.wantDone(1)
	if err := runner.Check(); err != nil {
		t.Error(err)
	}
}

func TestTheRunnerWakesForTheNextDueTime(t *testing.T) {
	t.Parallel()
	q := newTally(t)
	if err := q.start().Settle(t.Context()); err != nil {
		t.Fatal(err)
	}
	q.add(1, 20*time.Millisecond)
	q.wantDone(1)
}

func TestAStartDoesNotWaitForADeadProcessesLease(t *testing.T) {
	t.Parallel()
	q := newTally(t)
	q.add(1, 0)
	claimed, err := db.Writing(t.Context(), q.db, func(tx *db.Tx) ([]db.Job, error) { return tx.ClaimJobs(db.WebhookQueue, 1) })
	if err != nil || len(claimed) != 1 {
		t.Fatal(claimed, err)
	}
	if err := q.start().Settle(t.Context()); err != nil || len(q.done) != 1 {
		t.Fatal(len(q.done), err)
	}
}

func TestARunningJobsLeaseIsExtended(t *testing.T) {
	t.Parallel()
	q := newTally(t)
	running := make(chan struct{})
	q.during = func(lane Lane) error {
		close(running)
		<-lane.Stopping
		return nil
	}
	d := q.start().dispatchers[0]
	q.add(1, 0)
	<-running

	d.mu.Lock()
	job := d.running[1].Job
	d.mu.Unlock()
	// One transaction, so that the runner cannot claim the job in between.
	stolen, err := db.Writing(t.Context(), q.db, func(tx *db.Tx) ([]db.Job, error) {
		if err := errors.Join(tx.HideJob(job, 0), d.extendLeases(tx)); err != nil {
			return nil, err
		}
		return tx.ClaimJobs(db.WebhookQueue, 1)
	})
	if err != nil || len(stolen) != 0 {
		t.Fatal(stolen, err)
	}
}

func TestStoppingFinishesWhatIsInFlight(t *testing.T) {
	t.Parallel()
	q := newTally(t)
	running := make(chan struct{})
	q.during = func(lane Lane) error {
		close(running)
		<-lane.Stopping
		return nil
	}
	runner := q.start()
	q.add(1, 0)
	<-running
	runner.Stop()
	if len(q.done) != 1 || runner.Check() == nil {
		t.Errorf("done %d, check %v", len(q.done), runner.Check())
	}
}
