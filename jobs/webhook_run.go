package jobs

import (
	"context"
	"errors"
	"time"

	"belfry/app/hub/webhook"
	"belfry/app/model"
)

const (
	webhookInFlight  = 8  // requests to one webhook
	webhookReadAhead = 64 // deliveries read at once, and the most that may wait to be recorded
	// While events keep coming, successes wait this long to share a commit. A crash meanwhile sends them again.
	recordDelay = 25 * time.Millisecond
)

// webhookRun drains one webhook. Requests and one commit run side by side, so
// that neither a slow answer nor the disk holds up the next delivery.
type webhookRun struct {
	webhooks *webhook.Endpoints
	lane     Lane
	target   webhook.Target
	err      error // the first; after it nothing new is started

	requests, bytes *sharedBound
	standing        standing

	ready       []readyTask
	mayHaveMore bool
	newestRead  int64          // the highest row that a query has given
	claimed     map[int64]bool // rows that were started and are not recorded yet
	inFlight    int
	unrecorded  []webhook.Outcome
	recording   []webhook.Outcome
	// gathering is set once a delivery has been added during the run, and receives when it is time to record.
	gathering <-chan time.Time

	senders   int
	tasks     chan readyTask
	attempted chan webhookAttempt
	recorded  chan error
}

type webhookAttempt struct {
	outcome webhook.Outcome
	err     error
}

func (r *webhookRun) drain(ctx context.Context) error {
	for {
		r.startRequests(ctx)
		r.startRecording(ctx)
		if r.inFlight == 0 && r.recording == nil && len(r.unrecorded) == 0 {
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
		case added := <-r.lane.Added:
			r.keepFirstError(guarded(func() error { return r.takeAdded(ctx, added) }))
			if r.gathering == nil {
				r.gathering = time.After(recordDelay)
			}
		case <-r.gathering:
			r.gathering = nil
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

func (r *webhookRun) finishRecording() {
	for _, outcome := range r.recording {
		delete(r.claimed, outcome.Row)
	}
	if hasFailure(r.recording) || r.recording[0].HoldsBackNext() {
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

func (r *webhookRun) startRequest(ctx context.Context) {
	task := r.ready[0]
	r.ready[0] = readyTask{} // or the list would keep its payload
	r.ready, r.claimed[task.Row] = r.ready[1:], true
	if r.inFlight++; r.inFlight > r.senders {
		r.senders++
		go r.send(ctx)
	}
	r.tasks <- task
}

// send makes one request after another until the run ends, which spares each a new goroutine and its stack.
func (r *webhookRun) send(ctx context.Context) {
	for task := range r.tasks {
		var attempt webhookAttempt
		attempt.err = guarded(func() (err error) {
			attempt.outcome, err = r.webhooks.AttemptWebhook(ctx, task.Task)
			return err
		})
		r.bytes.giveBack(task.borrowed)
		task = readyTask{} // or an idle sender would keep its payload
		r.attempted <- attempt
	}
}

// mayGather tells whether the outcomes can wait for more: no delivery waits for them to be recorded.
func (r *webhookRun) mayGather() bool {
	return r.gathering != nil && len(r.unrecorded) < webhookReadAhead/2 && !hasFailure(r.unrecorded) && !r.unrecorded[0].HoldsBackNext()
}

func (r *webhookRun) startRecording(ctx context.Context) {
	if r.recording != nil || len(r.unrecorded) == 0 || r.mayGather() {
		return
	}
	batch := r.unrecorded
	r.recording, r.unrecorded = batch, make([]webhook.Outcome, 0, len(batch))
	go func() { r.recorded <- r.webhooks.RecordWebhookOutcomes(ctx, model.WebhookID(r.lane.ID), batch) }()
}
