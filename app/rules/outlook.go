package rules

import (
	"cmp"
	"slices"

	"belfry/app/model"
)

// Outlook is how a waiting delivery stands, and when it will leave if nothing changes.
type Outlook struct {
	Status   model.DeliveryStatus
	Cause    model.Cause
	Sentence string
	LeavesAt model.Time // none if it will be skipped
	// MissesHours is set if its batch, digest or retry falls due outside the person's hours.
	MissesHours bool
}

// Foresee gives the outlook of each of a person's waiting deliveries on one channel, given oldest
// first. One wait can lead to another, and one delivery can take another along, so the time that
// a row is due is not the time that it leaves. Every time that is shown comes from here, where
// Dispatch is run at each moment that the lane will run it. The lane does not run before notBefore.
func Foresee(to Target, batching Batching, waiting []Waiting, notBefore model.Time) []Outlook {
	// Threads do not affect each other's times, and apart they take far fewer decisions.
	threads := map[model.ThreadID][]Waiting{}
	for _, w := range waiting {
		threads[w.Event.Thread.ID] = append(threads[w.Event.Thread.ID], w)
	}
	fates := make(map[model.DeliveryID]fate, len(waiting))
	for _, thread := range threads {
		playOut(to, batching, thread, notBefore, fates)
	}
	outlooks := make([]Outlook, len(waiting))
	for i, present := range decideAll(to, batching, waiting, timing) {
		outlooks[i] = to.outlook(waiting[i], present, fates[waiting[i].ID])
	}
	return outlooks
}

// fate is the last decision on a delivery, and the one before it.
type fate struct {
	at             model.Time
	last, previous Decision
}

// playOut dispatches deliveries, which it uses up, until none is left waiting.
func playOut(to Target, batching Batching, waiting []Waiting, notBefore model.Time, fates map[model.DeliveryID]fate) {
	for len(waiting) > 0 {
		next := slices.MinFunc(waiting, func(a, b Waiting) int { return cmp.Compare(a.DueAt, b.DueAt) })
		to.Now = max(to.Now, notBefore, next.DueAt)
		for _, step := range Dispatch(to, batching, waiting) {
			fates[step.ID] = fate{at: to.Now, last: step.Decision, previous: fates[step.ID].last}
		}
		rest := waiting[:0]
		for _, w := range waiting {
			if f, isDecided := fates[w.ID]; isDecided && f.at == to.Now {
				w.Status, w.DueAt, w.MessageID = f.last.Status, f.last.Until, ""
			}
			if w.DueAt != 0 {
				rest = append(rest, w)
			}
		}
		waiting = rest
	}
}

var waitWords = map[model.Cause]string{
	model.CauseDailyDigest: "Waits for your daily digest, ",
	model.CauseBatch:       "Waits for the thread to go quiet, and then until ",
}

// outlook words a delivery's fate as seen from now. present is what it waits for at this moment.
func (to Target) outlook(w Waiting, present Decision, f fate) Outlook {
	o := Outlook{Status: w.Status, Cause: w.Cause, Sentence: w.Detail, LeavesAt: f.at}
	wasTried := w.Cause == model.CauseRetry || w.Cause == model.CauseOutage
	switch {
	case f.last.Status == model.Skipped:
		to.Mutes = slices.DeleteFunc(slices.Clone(to.Mutes), func(m model.Mute) bool { return !m.InForce(f.at) })
		skip := Decide(to, w.Case)
		return Outlook{Status: skip.Status, Cause: skip.Cause, Sentence: skip.Sentence}
	case present.Until == f.at:
		o.Status, o.Cause, o.Sentence = present.Status, present.Cause, present.Sentence
	case w.MessageID != "" && wasTried && f.previous.Status != model.Held: // its row says how the last attempt went
	case f.at == to.Now:
		o.Sentence = OnItsWay
	case f.last.Cause == model.CauseTakenAlong:
		o.Cause, o.Sentence = f.last.Cause, "Leaves "+to.when(f.at)+", along with other news of the thread"
	case f.previous.Status == model.Held:
		o.MissesHours, o.Sentence = true, "Waits until "
		if present.Status == model.Pending {
			o.Cause, o.Sentence = present.Cause, waitWords[present.Cause]
		}
		o.Sentence += to.endOfHold(f.previous.Cause, f.at)
	default:
		o.Sentence = "Leaves " + to.when(f.at)
	}
	return o
}

// OnItsWay is the sentence of a delivery that is due, until its channel has taken it.
const OnItsWay = "On its way"
