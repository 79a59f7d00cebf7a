package cli

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"belfry/app/hub/webhook"
	"belfry/app/model"
	"belfry/app/send"
)

const (
	firstReconnect, longestReconnect = 250 * time.Millisecond, 15 * time.Second
	// receiverCheck is how often a receiver that is down is looked for.
	receiverCheck = 500 * time.Millisecond
	// stopTimeout is how long the calls that follow Ctrl-C may take.
	stopTimeout = 2 * time.Second
)

// listenRun fetches one delivery at a time, forwards it, and reports the answer.
type listenRun struct {
	belfry   *listenerClient
	receiver *send.Forwarder
	out      *listenOutput

	state     model.WebhookState
	contactAt time.Time // of Belfry's latest answer
	isCutOff  bool

	isReceiverDown atomic.Bool
	background     sync.WaitGroup
}

func (r *listenRun) listen(ctx context.Context, wanted webhook.ListenerInput) error {
	err := r.persist(ctx, func() error { return r.belfry.start(ctx, wanted) })
	if err == nil {
		r.out.started(r.belfry.listener, r.belfry.page(), wanted.Secret == "")
		err = r.forwardAll(ctx)
	}
	if ctx.Err() == nil {
		return r.explain(err)
	}
	if r.belfry.listener.ID != 0 {
		last, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
		defer cancel()
		_ = r.belfry.stop(last) // without it the listener only counts as connected a little longer
		r.out.stopped()
	}
	return nil
}

// explain adds what a refusal means for a listener that was running.
func (r *listenRun) explain(err error) error {
	refusal, isRefusal := errors.AsType[refusalError](err)
	switch {
	case !isRefusal || r.belfry.listener.ID == 0:
		return err
	case refusal.code == http.StatusUnauthorized:
		return errors.New("the token is no longer valid. Run the command with a new one to get the events that wait")
	case refusal.code == http.StatusNotFound:
		return fmt.Errorf("%s. There is a gap: events since %s were not forwarded", refusal.message, r.contactAt.Format("2 Jan 15:04"))
	default:
		return errors.New(refusal.message)
	}
}

func (r *listenRun) forwardAll(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer r.background.Wait()
	defer cancel()
	for isFirst := true; ; isFirst = false {
		var next pollAnswer
		err := r.persist(ctx, func() (err error) {
			wait := model.ListenerWait
			if isFirst || r.isCutOff {
				wait = 0
			}
			next, err = r.belfry.poll(ctx, wait)
			return err
		})
		if err != nil {
			return err
		}
		if isFirst && r.belfry.listener.Resumed {
			r.out.resumed(next.Waiting)
		} else if r.isCutOff && !isFirst {
			r.out.reconnected(next.Waiting)
		}
		r.isCutOff = false
		r.out.stateChanged(r.state, next, r.belfry.page())
		r.state = next.State
		if next.Delivery != nil {
			if err := r.forward(ctx, *next.Delivery); err != nil {
				return err
			}
		}
	}
}

func (r *listenRun) forward(ctx context.Context, d signedDelivery) error {
	answer, isDown := r.receiver.Forward(ctx, d.Headers, d.Body)
	if answer.Status == 0 && ctx.Err() != nil {
		return ctx.Err() // It was not the receiver's fault, so the delivery waits for the next run.
	}
	r.out.forwarded(d, answer)
	report := webhook.ListenerAnswer{Delivery: d.ID, Attempt: d.Attempt, SignedAt: d.SignedAt, Answer: answer}
	// The report outlives Ctrl-C for a moment, or the next run would forward the delivery again.
	reporting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stopTimeout, cancel) })()
	err := r.persist(ctx, func() error { return r.belfry.report(reporting, report) })
	if isDown && r.isReceiverDown.CompareAndSwap(false, true) {
		r.background.Go(func() { r.retryWhenUp(ctx) })
	}
	return err
}

// retryWhenUp spares whoever restarts their receiver the wait for the next retry.
func (r *listenRun) retryWhenUp(ctx context.Context) {
	for pause(ctx, receiverCheck) {
		if r.receiver.IsUp(ctx) {
			r.isReceiverDown.Store(false)
			_ = r.belfry.tryNow(ctx) // without it the retries come at their own times
			return
		}
	}
}

// persist repeats a call until Belfry answers it. Once Belfry has been reached, an answer
// from anything else is taken for a proxy's, or for the sign-in page of a network.
func (r *listenRun) persist(ctx context.Context, call func() error) error {
	for wait := firstReconnect; ; wait = min(2*wait, longestReconnect) {
		err := call()
		_, isNotBelfry := errors.AsType[notBelfryError](err)
		if err == nil {
			r.contactAt = time.Now()
		}
		if mayPass := isUnavailable(err) || isNotBelfry && !r.contactAt.IsZero(); !mayPass || ctx.Err() != nil {
			return err
		}
		if !r.isCutOff {
			r.isCutOff = true
			r.out.cutOff(err)
		}
		r.belfry.transport.CloseIdleConnections()
		if !pause(ctx, wait/2+rand.N(wait/2)) {
			return ctx.Err()
		}
	}
}
