package jobs

import (
	"context"
	"errors"
	"maps"
	"slices"

	"belfry/app/hub/webhook"
	"belfry/app/model"
	"belfry/db"
)

const (
	webhookInFlight  = 8  // requests to one webhook
	webhookReadAhead = 64 // deliveries read at once, and the most that may wait to be recorded
	// A lane whose endpoint hangs uses little more than one socket, so thousands of lanes can run at once.
	webhookLanes = 4096
)

// Webhooks is the queue in which each webhook is a lane.
func Webhooks(webhooks *webhook.Endpoints) Queue {
	requests, bytes := &sharedBound{limit: sharedRequests}, &sharedBound{limit: sharedBytes}
	return Queue{
		Name:    db.WebhookQueue,
		Workers: webhookLanes,
		Due:     webhook.DueLanes,
		NextDue: webhook.LaneDue,
		Drain: func(ctx context.Context, lane Lane) error {
			run := webhookRun{
				webhooks: webhooks, lane: lane, claimed: map[int64]bool{}, mayHaveMore: true,
				requests: requests, bytes: bytes, standing: unproven,
				attempted: make(chan webhookAttempt, webhookInFlight), recorded: make(chan error, 1),
			}
			defer run.discardReadAhead()
			return run.drain(ctx)
		},
	}
}

// WebhookWaits is the queue that sends the events whose paths have not come in time. It has one lane.
func WebhookWaits(webhooks *webhook.Endpoints) Queue {
	return oneLane(db.WebhookWaitQueue, webhook.NextWaitEnd, webhooks.EndWebhookWaits)
}

// RoomReminders is the queue that puts the reminders of chat webhooks together. Each webhook is a lane,
// and its lane in Webhooks then sends the message.
func RoomReminders(webhooks *webhook.Endpoints) Queue {
	return Queue{
		Name:    db.RoomQueue,
		Workers: 1, // many fall due in the same minute, and must leave the pages their readers
		Due:     webhook.DueReminders,
		NextDue: webhook.ReminderDue,
		Drain: func(ctx context.Context, lane Lane) error {
			return webhooks.PlanWebhookReminder(ctx, model.WebhookID(lane.ID))
		},
	}
}

// Orphans is the queue that tells of webhooks whose creator no longer administers them. It has one lane.
func Orphans(webhooks *webhook.Endpoints) Queue {
	return oneLane(db.OrphanQueue, webhooks.OrphansDue, webhooks.NoticeOrphans)
}

// webhookRun drains one webhook. Requests and one commit run side by side, so
// that neither a slow answer nor the disk holds up the next delivery.
type webhookRun struct {
	webhooks *webhook.Endpoints
	lane     Lane
	err      error // the first; after it nothing new is started

	requests, bytes *sharedBound
	standing        standing

	ready       []readyTask
	mayHaveMore bool
	claimed     map[int64]bool // rows that were started and are not recorded yet
	inFlight    int
	unrecorded  []webhook.Outcome
	recording   []webhook.Outcome

	attempted chan webhookAttempt
	recorded  chan error
}

// readyTask is a delivery in memory, with the bytes that were borrowed for it.
type readyTask struct {
	webhook.Task
	borrowed int64
}

type webhookAttempt struct {
	outcome webhook.Outcome
	err     error
}

func (r *webhookRun) drain(ctx context.Context) error {
	for {
		r.startRequests(ctx)
		r.startRecording(ctx)
		if r.inFlight == 0 && r.recording == nil {
			return r.err
		}
		select {
		case attempt := <-r.attempted:
			r.finishRequest(attempt)
		case err := <-r.recorded:
			r.keepFirstError(err)
			r.finishRecording()
		case <-r.lane.More:
			r.discardReadAhead()
		}
	}
}

func (r *webhookRun) finishRequest(attempt webhookAttempt) {
	if r.inFlight--; r.inFlight > 0 {
		r.requests.giveBack(1)
	}
	if attempt.err == nil {
		r.unrecorded, r.standing = append(r.unrecorded, attempt.outcome), standingAfter(attempt.outcome)
	} else if !errors.Is(attempt.err, webhook.ErrStopping) {
		r.keepFirstError(attempt.err)
	}
}

func (r *webhookRun) keepFirstError(err error) {
	if r.err == nil {
		r.err = err
	}
}

// discardReadAhead makes the next request read the deliveries again, because the webhook may have changed.
func (r *webhookRun) discardReadAhead() {
	for _, task := range r.ready {
		r.bytes.giveBack(task.borrowed)
	}
	r.ready, r.mayHaveMore = nil, true
}

func (r *webhookRun) finishRecording() {
	for _, outcome := range r.recording {
		delete(r.claimed, outcome.Row)
	}
	if hasFailure(r.recording) || r.recording[0].IsOrdered {
		r.discardReadAhead()
	}
	r.recording = nil
}

// mayStart tells whether another request may begin. None does while a failure is still
// to be recorded, since recording it may open the breaker or switch the webhook off.
func (r *webhookRun) mayStart() bool {
	return r.err == nil && r.inFlight < webhookInFlight && len(r.unrecorded) < webhookReadAhead &&
		!hasFailure(r.unrecorded) && !hasFailure(r.recording) && !r.lane.IsStopping()
}

func hasFailure(outcomes []webhook.Outcome) bool {
	for i := range outcomes {
		if outcomes[i].Fault != model.NoFault {
			return true
		}
	}
	return false
}

func (r *webhookRun) startRequests(ctx context.Context) {
	for r.mayStart() {
		isExtra := r.inFlight > 0
		if isExtra && !r.requests.borrow(1, r.standing) {
			return
		}
		if len(r.ready) == 0 && r.mayHaveMore {
			r.err = guarded(func() error { return r.readAhead(ctx) })
		}
		if len(r.ready) == 0 {
			if isExtra {
				r.requests.giveBack(1)
			}
			return
		}
		r.startRequest(ctx)
	}
}

// readAhead reads due deliveries, and keeps those for which there are bytes to borrow.
func (r *webhookRun) readAhead(ctx context.Context) error {
	limit := webhookReadAhead
	if r.standing != prompt {
		limit = webhookInFlight - r.inFlight
	}
	tasks, err := r.webhooks.WebhookTasks(ctx, model.WebhookID(r.lane.ID), slices.Collect(maps.Keys(r.claimed)), int64(limit))
	if err != nil {
		return err
	}
	for i, task := range tasks {
		task.Stopping = r.lane.Stopping
		ready := readyTask{Task: task}
		if i > 0 || r.inFlight > 0 {
			if ready.borrowed = task.Size(); !r.bytes.borrow(ready.borrowed, r.standing) {
				return nil
			}
		}
		r.ready = append(r.ready, ready)
	}
	r.mayHaveMore = len(tasks) == limit
	return nil
}

func (r *webhookRun) startRequest(ctx context.Context) {
	task := r.ready[0]
	r.ready[0] = readyTask{} // or the list would keep its payload
	r.ready, r.claimed[task.Row] = r.ready[1:], true
	r.inFlight++
	go func() {
		var attempt webhookAttempt
		attempt.err = guarded(func() (err error) {
			attempt.outcome, err = r.webhooks.AttemptWebhook(ctx, task.Task)
			return err
		})
		r.bytes.giveBack(task.borrowed)
		r.attempted <- attempt
	}()
}

func (r *webhookRun) startRecording(ctx context.Context) {
	if r.recording != nil || len(r.unrecorded) == 0 {
		return
	}
	batch := r.unrecorded
	r.recording, r.unrecorded = batch, nil
	go func() { r.recorded <- r.webhooks.RecordWebhookOutcomes(ctx, model.WebhookID(r.lane.ID), batch) }()
}
