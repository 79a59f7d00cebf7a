package rules_test

import (
	"testing"
	"time"

	"belfry/app/model"
	"belfry/app/rules"
)

// aRequest is a review request at noon on a Tuesday, with nothing in its way.
func aRequest(t *testing.T) (*rules.Target, *rules.Case) {
	now := instant(t, "2026-03-03 12:00 +00")
	to := &rules.Target{Channel: rules.ChannelOf(model.Email), Now: now, HasAddress: true, IsConfigured: true}
	to.Zone, to.Preferences = time.UTC, rules.Preferences{}
	c := &rules.Case{CanRead: true, BatchCloses: now.Add(5 * time.Minute)}
	c.Event = model.Event{
		Kind:   model.ReviewRequested,
		Thread: model.Thread{ID: 1, Repo: model.Repo{ID: 2, OrgID: 3}},
		Actor:  model.Person{ID: 4, IsBot: true},
	}
	c.Reason, c.IsAddressed, c.CreatedAt = model.ReasonReviewRequested, true, now
	return to, c
}

var requestsByMail = rules.Cell{Topic: rules.Topic(model.ReviewRequested), Channel: model.Email}

func TestFirstConditionThatAppliesWins(t *testing.T) {
	t.Parallel()
	type change = func(*rules.Target, *rules.Case)
	mute := func(subject model.MuteSubject, id int64, name string) change {
		return func(to *rules.Target, _ *rules.Case) {
			to.Mutes = append(to.Mutes, model.Mute{Subject: subject, SubjectID: id, Name: name})
		}
	}
	table := []struct {
		status   model.DeliveryStatus
		sentence string
		apply    change
	}{
		{model.Skipped, "The account is gone or suspended", func(to *rules.Target, _ *rules.Case) { to.IsGone = true }},
		{model.Skipped, "You no longer have access to the thread", func(_ *rules.Target, c *rules.Case) { c.CanRead = false }},
		{model.Skipped, "Your account has no mail address", func(to *rules.Target, _ *rules.Case) { to.HasAddress = false }},
		{model.Skipped, "Mail is not configured on this Belfry", func(to *rules.Target, _ *rules.Case) { to.IsConfigured = false }},
		{model.Skipped, "You unsubscribed from this thread", func(_ *rules.Target, c *rules.Case) { c.IsUnsubscribed = true }},
		{model.Skipped, "You muted the organization acme", mute(model.MuteOrg, 3, "acme")},
		{model.Skipped, "You muted the repository acme/api", mute(model.MuteRepo, 2, "acme/api")},
		{model.Skipped, "You muted this thread", mute(model.MuteThread, 1, "acme/api#1")},
		{model.Skipped, "You muted all bots", mute(model.MuteBots, 0, "")},
		{model.Skipped, "You muted renovate", mute(model.MuteActor, 4, "renovate")},
		{model.Skipped, "You turned mail off for review requests", func(to *rules.Target, _ *rules.Case) { to.Preferences[requestsByMail] = rules.Off }},
		{model.Skipped, "You had already read it", func(_ *rules.Target, c *rules.Case) { c.IsRead = true }},
		{model.Skipped, "The review request was withdrawn", func(_ *rules.Target, c *rules.Case) { c.Request = model.RequestWithdrawn }},
		{model.Skipped, "The review request was already answered", func(_ *rules.Target, c *rules.Case) { c.Request = model.RequestAnswered }},
		{model.Skipped, "The pull request was merged in the meantime", func(_ *rules.Target, c *rules.Case) { c.Event.Thread.State = model.Merged }},
		{model.Skipped, "The pull request was closed in the meantime", func(_ *rules.Target, c *rules.Case) { c.Event.Thread.State = model.Closed }},
		{model.Held, "Held until Thu 15:00, since you are away", func(to *rules.Target, _ *rules.Case) { to.AwayUntil = to.Now.Add(51 * time.Hour) }},
		{model.Held, "Held until Tue 15:00, since do not disturb is on", func(to *rules.Target, _ *rules.Case) { to.DNDUntil = to.Now.Add(3 * time.Hour) }},
		{model.Held, "Held until Tue 14:00, when your hours begin", func(to *rules.Target, _ *rules.Case) { to.Schedule = hours(t, weekdays, "14:00", "18:00") }},
		{model.Pending, "Waits for the thread to go quiet, to leave with what follows", func(to *rules.Target, _ *rules.Case) { to.Preferences[requestsByMail] = rules.Digest }},
		{model.Sent, "Sent at once", func(*rules.Target, *rules.Case) {}},
	}
	for i, first := range table {
		for _, second := range table[i:] {
			to, c := aRequest(t)
			second.apply(to, c)
			first.apply(to, c)
			if got := rules.Decide(*to, *c); got.Status != first.status || got.Sentence != first.sentence {
				t.Errorf("%q with %q gave %s: %s", first.sentence, second.sentence, got.Status, got.Sentence)
			}
		}
	}
}

func TestBreakThroughBeatsTheScheduleAndNothingElse(t *testing.T) {
	t.Parallel()
	to, c := aRequest(t)
	to.Schedule = hours(t, weekdays, "14:00", "18:00", "review:requested")
	if got := rules.Decide(*to, *c); got.Status != model.Sent || got.Cause != model.CauseBreakThrough {
		t.Errorf("outside the hours: %+v", got)
	}
	to.DNDUntil = to.Now.Add(time.Hour)
	if got := rules.Decide(*to, *c); got.Status != model.Held || got.Until != to.DNDUntil {
		t.Errorf("under do not disturb: %+v", got)
	}
	to.DNDUntil, to.Preferences[requestsByMail] = 0, rules.Digest
	if got := rules.Decide(*to, *c); got.Cause != model.CauseSchedule {
		t.Errorf("as a digest: %+v", got)
	}
}

func TestPauseThatEndsAtNightHoldsUntilTheMorning(t *testing.T) {
	t.Parallel()
	to, c := aRequest(t)
	to.Schedule, to.DNDUntil = hours(t, weekdays, "09:00", "18:00"), to.Now.Add(8*time.Hour)
	if got := rules.Decide(*to, *c); got.Until != instant(t, "2026-03-04 09:00 +00") {
		t.Errorf("got %+v", got)
	}
}

func TestDefaultsDifferByChannelAndAddressee(t *testing.T) {
	t.Parallel()
	unknown := rules.Preferences{requestsByMail: "weekly"}
	byPush := rules.Cell{Topic: requestsByMail.Topic, Channel: model.Push}
	got := [...]rules.Mode{
		unknown.Mode(requestsByMail, true), unknown.Mode(requestsByMail, false),
		unknown.Mode(byPush, true), unknown.Mode(byPush, false),
	}
	if want := [...]rules.Mode{rules.Immediate, rules.Digest, rules.Immediate, rules.Off}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
