package rules

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"belfry/app/model"
)

// Waiting is a delivery that is pending or held.
type Waiting struct {
	Case
	MessageID string     // the message that it was put in for an earlier attempt
	BurstAt   model.Time // when the last of its kind on its thread that was sent at once came
}

// Step is what is to be done with a waiting delivery.
type Step struct {
	model.Delivery // as it was before
	Decision       Decision
	MessageID      string // the message in which it is sent now, if it is
	// IsGathered is set if that is a new message that gathers from all threads: a roll-up, a daily digest or reminders.
	IsGathered bool
}

// StartsBurst tells whether this is a comment or a failed check that is sent at once. Those that closely follow it are batched.
func (s Step) StartsBurst() bool {
	return RuleFor(s.Event.Kind).ComesInBursts && slices.Contains([]model.Cause{model.CauseImmediate, model.CauseRule, model.CauseBreakThrough}, s.Decision.Cause)
}

var takenAlong = sendNow(model.CauseTakenAlong, "Sent along with other news of the thread")

// Dispatch decides a person's waiting deliveries on one channel, given oldest
// first, and groups those that are sent now into messages. It gives no step for a
// delivery that is not due, unless a message about its thread takes it along.
//
// Threads do not affect each other's decisions. So it may be given only some threads, each with all that
// waits for it, as long as it gathers nothing and Incomplete finds nothing among them that is due.
func Dispatch(to Target, batching Batching, waiting []Waiting) []Step {
	decisions := decideAll(to, batching, waiting, Decide)
	groups := groupIntoMessages(to.Now, waiting, decisions)
	ids := messageIDs(waiting, groups)

	var steps []Step
	for i, w := range waiting {
		decision := decisions[i]
		switch {
		case groups[i] == "" && w.DueAt > to.Now:
			continue
		case groups[i] != "" && decision.Status != model.Sent:
			decision = takenAlong
		}
		steps = append(steps, Step{w.Delivery, decision, ids[groups[i]], groups[i] == rollUp || groups[i] == reminders})
	}
	return steps
}

// Incomplete finds the messages that have been put together, and of which some deliveries are not among these.
func Incomplete(waiting []Waiting) map[string]bool {
	incomplete := map[string]bool{}
	for stored, id := range messageIDs(waiting, model.Map(waiting, func(w Waiting) string { return w.MessageID })) {
		if stored != id {
			incomplete[stored] = true
		}
	}
	return incomplete
}

// Retime works out again when each of a person's waiting deliveries is due. It skips
// none: that is decided at the moment of sending.
func Retime(to Target, batching Batching, waiting []Waiting) []Step {
	steps := make([]Step, len(waiting))
	for i, decision := range decideAll(to, batching, waiting, timing) {
		steps[i] = Step{Delivery: waiting[i].Delivery, Decision: decision}
	}
	return steps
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
			w.InBurst = w.BurstAt != 0 && b.first < w.BurstAt.Add(batching.Quiet)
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

// groupIntoMessages names the message that each delivery is sent in. One that is not sent now gets no name.
func groupIntoMessages(now model.Time, waiting []Waiting, decisions []Decision) []string {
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
	groups := make([]string, len(waiting))
	for i, w := range waiting {
		switch {
		case decisions[i].Status == model.Skipped:
		case w.MessageID != "":
			if retries[w.MessageID] {
				groups[i] = w.MessageID
			}
		case !w.IsReminder:
			groups[i] = threads[w.Event.Thread.ID]
		case decisions[i].Status == model.Sent:
			groups[i] = reminders
		}
	}
	return groups
}

// messageIDs derives each message's id from its deliveries, so that a retry has
// the same id and a message that lost one of them has another.
func messageIDs(waiting []Waiting, groups []string) map[string]string {
	contents := map[string][]byte{}
	for i, w := range waiting {
		if groups[i] != "" {
			contents[groups[i]] = fmt.Appendf(contents[groups[i]], "%d@%d,", w.ID, int64(w.CreatedAt))
		}
	}
	ids := map[string]string{}
	for group, content := range contents {
		sum := sha256.Sum256(content)
		ids[group] = hex.EncodeToString(sum[:16])
	}
	return ids
}
