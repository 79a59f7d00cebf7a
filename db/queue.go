package db

import (
	"context"
	"math"
	"strconv"
	"sync"
	"time"

	"maragu.dev/goqite"

	"belfry/app/model"
	"belfry/app/rules"
)

// Queue names one kind of background work.
type Queue string

// The queues, and what a lane is in each. Each channel has one more: see ChannelQueue.
const (
	ReminderQueue    Queue = "reminders"      // a user
	SystemMailQueue  Queue = "system mail"    // there is one lane
	SnoozeQueue      Queue = "snoozes"        // there is one lane
	BranchQueue      Queue = "branches"       // there is one lane
	WebhookQueue     Queue = "webhooks"       // a webhook
	WebhookWaitQueue Queue = "webhook waits"  // there is one lane
	RoomQueue        Queue = "room reminders" // a webhook
	OrphanQueue      Queue = "orphans"        // there is one lane
	ForgeQueue       Queue = "forges"         // a connection
	PartialSyncQueue Queue = "partial syncs"  // a connection
	AppQueue         Queue = "apps"           // a connection
	PollQueue        Queue = "polls"          // a person's own token
	PathQueue        Queue = "paths"          // a connection
	LeftoverQueue    Queue = "leftovers"      // there is one lane
	ErasureQueue     Queue = "erasures"       // there is one lane
	BotQueue         Queue = "bots"           // there is one lane
	PurgeQueue       Queue = "purges"         // there is one lane
	ChoreQueue       Queue = "chores"         // a chore
)

// ChannelQueue is the queue that sends on a channel. Its lanes are those of model.Lane.
func ChannelQueue(channel model.Channel) Queue { return Queue(rules.ChannelOf(channel).Queue) }

// JobLease is how long a claimed job is hidden from other claims.
const JobLease = 30 * time.Second

// Priority orders the jobs of one queue.
type Priority int

// A job for something that has just happened goes before one that a sweep found.
const (
	Swept Priority = iota
	Prompt
)

// Job is a claim to drain one lane. A lane has at most one job.
type Job struct {
	Queue Queue
	Lane  int64
	id    goqite.ID
}

// Work says when a lane next has something to do.
type Work struct {
	Queue Queue
	Lane  int64
	At    model.Time // zero if the lane has a job now
	// IsOnlyAdded says that the lane has new rows, and that nothing it may have read has changed.
	IsOnlyAdded bool
	// Delivery may then be the new row, which saves the lane a query.
	Delivery *DueWebhookDelivery
	// Claimed is a job for the runner to start. If no runner hears of it, it can be claimed when its lease ends.
	Claimed *Job
}

// ScheduleFunc is told of work after its commit.
type ScheduleFunc func(Work)

type queues struct {
	byName     sync.Map // Queue → *goqite.Queue
	onSchedule []ScheduleFunc
	mu         sync.Mutex // guards onSchedule
}

// OnSchedule adds a function that hears of each call of Schedule and ScheduleAdded.
func (d *DB) OnSchedule(f ScheduleFunc) {
	d.queues.mu.Lock()
	defer d.queues.mu.Unlock()
	d.queues.onSchedule = append(d.queues.onSchedule, f)
}

func (q *queues) tell(work Work) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, f := range q.onSchedule {
		f(work)
	}
}

func (tx *Tx) goqite(name Queue) *goqite.Queue {
	queue, ok := tx.database.queues.byName.Load(name)
	if !ok {
		queue = goqite.New(goqite.NewOpts{DB: tx.database.writer, Name: string(name), MaxReceive: math.MaxInt32, Timeout: JobLease})
		tx.database.queues.byName.Store(name, queue)
	}
	return queue.(*goqite.Queue)
}

// Schedule says that a lane has a row due at the given time. Only what is due
// now becomes a job; for the rest the runner sets its alarm and sweeps.
func (tx *Tx) Schedule(queue Queue, lane int64, at model.Time) error {
	if at == 0 {
		return nil
	}
	if at <= tx.Now {
		if err := tx.Enqueue(queue, lane, Prompt); err != nil {
			return err
		}
		at = 0
	}
	tx.AfterCommit(func() { tx.database.queues.tell(Work{Queue: queue, Lane: lane, At: at}) })
	return nil
}

// Added is a lane's new row, which is due now.
type Added struct {
	Lane     int64
	Delivery *DueWebhookDelivery // nil if the lane must read it
}

// ScheduleAdded is Schedule for lanes that have been given a new row, and are otherwise unchanged. A lane without
// a job gets one that is claimed already, which spares it a transaction before it starts. Under load they all have one,
// and this costs one statement however many they are.
func (tx *Tx) ScheduleAdded(queue Queue, added []Added) error {
	ctx, lanes := context.Background(), model.Map(added, func(row Added) int64 { return row.Lane })
	idle, err := collect(ctx, tx.Queries, selectLanesWithoutJob, []any{jsonArray(lanes), queue}, scanOne[int64])
	if err != nil {
		return err
	}
	claimed := make(map[int64]*Job, len(idle))
	for _, lane := range idle {
		id, err := tx.goqite(queue).SendAndGetIDTx(ctx, tx.sql, goqite.Message{Body: jobBody(lane), Priority: int(Prompt), Delay: JobLease})
		if err != nil {
			return err
		}
		claimed[lane] = &Job{Queue: queue, Lane: lane, id: id}
	}
	tx.AfterCommit(func() {
		for _, row := range added {
			tx.database.queues.tell(Work{Queue: queue, Lane: row.Lane, IsOnlyAdded: true, Delivery: row.Delivery, Claimed: claimed[row.Lane]})
		}
	})
	return nil
}

const selectLanesWithoutJob = `
SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM goqite WHERE queue = ? AND body = CAST(CAST(value AS TEXT) AS BLOB))`

func jobBody(lane int64) []byte { return strconv.AppendInt(nil, lane, 10) }

// Enqueue gives a lane a job, unless it has one.
func (tx *Tx) Enqueue(queue Queue, lane int64, priority Priority) error {
	ctx, body := context.Background(), jobBody(lane)
	found, err := tx.RaiseJob(ctx, int64(priority), string(queue), body)
	if err != nil {
		return err
	}
	if found > 0 {
		return nil
	}
	return tx.goqite(queue).SendTx(ctx, tx.sql, goqite.Message{Body: body, Priority: int(priority)})
}

// ClaimJobs takes up to limit jobs, each for JobLease.
func (tx *Tx) ClaimJobs(queue Queue, limit int) ([]Job, error) {
	var jobs []Job
	for len(jobs) < limit {
		message, err := tx.goqite(queue).ReceiveTx(context.Background(), tx.sql)
		if err != nil {
			return nil, err
		}
		if message == nil {
			break
		}
		lane, err := strconv.ParseInt(string(message.Body), 10, 64)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, Job{Queue: queue, Lane: lane, id: message.ID})
	}
	return jobs, nil
}

// HideJob keeps a job from being claimed for d from now.
func (tx *Tx) HideJob(job Job, d time.Duration) error {
	return tx.goqite(job.Queue).ExtendTx(context.Background(), tx.sql, job.id, d)
}

// FinishJob deletes a job.
func (tx *Tx) FinishJob(job Job) error {
	return tx.goqite(job.Queue).DeleteTx(context.Background(), tx.sql, job.id)
}
