package rules

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"belfry/app/model"
)

// Waiting is a delivery that is pending or held.
type Waiting struct {
	Case
	MessageID string     // the message that it was put in for an earlier attempt
	BurstAt   model.Time // when the last comment on its thread that left at once was written
}

// Ruling is what is to be done with a waiting delivery.
type Ruling struct {
	model.Delivery // as it was before
	Decision       Decision
	MessageID      string // the message in which it leaves now, if it does
}

// StartsBurst tells whether this is a comment that leaves at once, after which the next ones are batched.
func (r Ruling) StartsBurst() bool {
	return r.Event.Kind == model.CommentCreated && (r.Decision.Cause == model.CauseImmediate || r.Decision.Cause == model.CauseBreakThrough)
}

var takenAlong = sendNow(model.CauseTakenAlong, "Sent along with other news of the thread")

// Dispatch decides a person's waiting deliveries on one channel, given oldest
// first, and puts those that leave into messages. It has no ruling for one that
// is not due and that no message takes along.
func Dispatch(to Target, batching Batching, waiting []Waiting) []Ruling {
	decisions := decideAll(to, batching, waiting, Decide)
	envelopes := sortIntoEnvelopes(to.Now, waiting, decisions)
	ids := messageIDs(waiting, envelopes)

	var rulings []Ruling
	for i, w := range waiting {
		decision := decisions[i]
		switch {
		case envelopes[i] == "" && w.DueAt > to.Now:
			continue
		case envelopes[i] != "" && decision.Status != model.Sent:
			decision = takenAlong
		}
		rulings = append(rulings, Ruling{w.Delivery, decision, ids[envelopes[i]]})
	}
	return rulings
}

// Retime says anew when each of a person's waiting deliveries is due. It skips
// none: that is decided at the moment of sending.
func Retime(to Target, batching Batching, waiting []Waiting) []Ruling {
	rulings := make([]Ruling, len(waiting))
	for i, decision := range decideAll(to, batching, waiting, timing) {
		rulings[i] = Ruling{Delivery: waiting[i].Delivery, Decision: decision}
	}
	return rulings
}

// decideAll works out each thread's batch, and then decides.
func decideAll(to Target, batching Batching, waiting []Waiting, decide func(Target, Case) Decision) []Decision {
	type batch struct{ first, last model.Time }
	batches := map[model.ThreadID]batch{}
	for _, w := range waiting {
		if cause, _ := to.whyNot(w.Case); cause == "" && w.MessageID == "" && !w.IsReminder {
			b := batches[w.Event.Thread.ID]
			batches[w.Event.Thread.ID] = batch{b.first.Earlier(w.CreatedAt), max(b.last, w.CreatedAt)}
		}
	}
	decisions := make([]Decision, len(waiting))
	for i, w := range waiting {
		if b := cmp.Or(batches[w.Event.Thread.ID], batch{w.CreatedAt, w.CreatedAt}); w.MessageID == "" {
			w.BatchCloses = batching.Closes(b.first, b.last)
			w.InBurst = w.Event.Kind == model.CommentCreated && w.BurstAt != 0 && b.first < w.BurstAt.Add(batching.Quiet)
		}
		decisions[i] = decide(to, w.Case)
		if w.MessageID != "" && decisions[i].Status == model.Pending {
			// It was taken along by a message that is now being tried again.
			decisions[i] = takenAlong
		}
	}
	return decisions
}

const (
	rollUp    = "roll-up"
	reminders = "reminders"
)

// sortIntoEnvelopes gives deliveries that leave together the same name, and those that stay none.
func sortIntoEnvelopes(now model.Time, waiting []Waiting, decisions []Decision) []string {
	threads := map[model.ThreadID]string{} // the new message that tells of each thread
	retries := map[string]bool{}
	for i, w := range waiting {
		thread := w.Event.Thread.ID
		switch {
		case decisions[i].Status != model.Sent || w.DueAt > now || w.IsReminder && w.MessageID == "":
		case w.MessageID != "":
			retries[w.MessageID] = true
		case decisions[i].Cause == model.CauseRollUp || decisions[i].Cause == model.CauseDailyDigest:
			threads[thread] = rollUp
		case threads[thread] == "":
			threads[thread] = "thread " + thread.String()
		}
	}
	envelopes := make([]string, len(waiting))
	for i, w := range waiting {
		switch {
		case decisions[i].Status == model.Skipped:
		case w.MessageID != "":
			if retries[w.MessageID] {
				envelopes[i] = w.MessageID
			}
		case !w.IsReminder:
			envelopes[i] = threads[w.Event.Thread.ID]
		case decisions[i].Status == model.Sent:
			envelopes[i] = reminders
		}
	}
	return envelopes
}

// messageIDs derives each message's id from its deliveries, so that a retry has
// the same id and a message that lost one of them has another.
func messageIDs(waiting []Waiting, envelopes []string) map[string]string {
	contents := map[string][]byte{}
	for i, w := range waiting {
		if envelopes[i] != "" {
			contents[envelopes[i]] = fmt.Appendf(contents[envelopes[i]], "%d@%d,", w.ID, int64(w.CreatedAt))
		}
	}
	ids := map[string]string{}
	for envelope, content := range contents {
		sum := sha256.Sum256(content)
		ids[envelope] = hex.EncodeToString(sum[:16])
	}
	return ids
}
