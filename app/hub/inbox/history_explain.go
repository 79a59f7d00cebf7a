package inbox

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

const explainedEvents = 50

// Explain says why someone was or was not notified about the thread whose address is text.
// host is the host by which they reach Belfry, which may differ from the configured one.
func (s *Inboxes) Explain(ctx context.Context, user model.User, text, host string) (x model.Explanation, err error) {
	address, err := input.ParseThreadAddress("thread", text)
	if err != nil {
		return x, err
	}
	isOwnHost := slices.Contains([]string{"", hostOf(s.cfg.BaseURL), hostOf("//" + host)}, address.Host)
	forges, err := s.forgeLinks(ctx, user)
	if err != nil {
		return x, err
	}
	forges = slices.DeleteFunc(forges, func(f model.ForgeLink) bool {
		return hostOf(f.URL) != address.Host && (!isOwnHost || !strings.EqualFold(f.Name, address.Connection()))
	})
	thread, err := s.threadAtAddress(ctx, user, address, isOwnHost, forges)
	if err != nil {
		return x, err
	}
	if thread.ID == 0 {
		x.Finding, x.Sentence = rules.ExplainUnknownAddress(address.Host, isOwnHost, forges)
		x.IsUnlinked = x.Finding == model.FindingNotLinked
		return x, nil
	}
	return s.explainThread(ctx, user, thread)
}

func (s *Inboxes) explainThread(ctx context.Context, user model.User, thread model.Thread) (x model.Explanation, err error) {
	facts, err := s.threadFacts(ctx, user, thread)
	if err != nil {
		return x, err
	}
	events, err := s.db.ExplainedEvents(ctx, user.ID, thread.ID, explainedEvents+1)
	if err != nil {
		return x, fmt.Errorf("list the events of thread %d: %w", thread.ID, err)
	}
	x.HasOlder = len(events) > explainedEvents
	events = slices.DeleteFunc(events[:min(len(events), explainedEvents)], func(row db.ExplainedEventsRow) bool {
		_, isOmitted := row.Event.Omissions.Of(facts.People)
		return row.Event.IsEcho && row.ToldBecause == 0 && !isOmitted // it was for others alone
	})
	events = withoutEchoed(events)
	facts.HasEvents = len(events) > 0
	if x.Entries, err = s.threadHistory(ctx, user, thread, facts, events); err != nil {
		return x, err
	}
	x.Thread, x.Subscription, x.IsUnlinked = thread, facts.Subscription, facts.IsUnlinked()
	x.Finding, x.Sentence = facts.Finding()
	settings, err := s.notifier.NotificationSettings(ctx, user)
	if err != nil {
		return x, err
	}
	x.Muted = rules.MutedSentence(settings.Settings, thread, s.db.Now())
	return x, nil
}

// withoutEchoed leaves out an event that the person missed, if a follow rule has brought them its echo since.
func withoutEchoed(events []db.ExplainedEventsRow) []db.ExplainedEventsRow {
	return slices.DeleteFunc(slices.Clone(events), func(missed db.ExplainedEventsRow) bool {
		return missed.ToldBecause == 0 && slices.ContainsFunc(events, func(echo db.ExplainedEventsRow) bool {
			e, m := echo.Event, missed.Event
			return e.IsEcho && echo.ToldBecause != 0 && !echo.IsAddressed && e.Kind == m.Kind && e.TextKind == m.TextKind && e.TextNumber == m.TextNumber
		})
	})
}

func (s *Inboxes) threadFacts(ctx context.Context, user model.User, thread model.Thread) (facts rules.ThreadFacts, err error) {
	facts = rules.ThreadFacts{User: user.ID, Kind: thread.Kind, People: []model.PersonID{user.Person().ID}, LogBegins: s.db.Now().Add(-s.cfg.LogRetention)}
	if facts.Subscription, err = s.Subscription(ctx, user, thread); err != nil {
		return facts, err
	}
	if facts.Forge, err = db.OrZero(s.db.ConnectionName(ctx, thread.Repo.ConnectionID)); err != nil {
		return facts, fmt.Errorf("name the forge of thread %d: %w", thread.ID, err)
	}
	people, err := s.db.PeopleOfUserOn(ctx, user.ID, thread.Repo.ConnectionID)
	if err != nil {
		return facts, fmt.Errorf("list the forge accounts of user %d: %w", user.ID, err)
	}
	for _, person := range people {
		facts.People, facts.Logins = append(facts.People, person.ID), append(facts.Logins, person.Login)
	}
	facts.WasNotified, err = s.db.WasNotifiedOf(ctx, thread.ID, user.ID)
	return facts, model.Wrap(err, "check whether user %d was notified about thread %d", user.ID, thread.ID)
}

// threadHistory has an entry for each of the events, and for each reminder.
func (s *Inboxes) threadHistory(ctx context.Context, user model.User, thread model.Thread, facts rules.ThreadFacts, events []db.ExplainedEventsRow) ([]model.HistoryEntry, error) {
	deliveries, err := s.notifier.Deliveries(ctx, user, thread.ID, model.Paging{Before: math.MaxInt64, Limit: model.MaxPageSize})
	if err != nil {
		return nil, err
	}
	var entries []model.HistoryEntry
	logged := map[model.EventID]model.HistoryEntry{}
	for _, entry := range historyEntries(deliveries.Items) {
		if entry.IsReminder {
			entries = append(entries, entry)
		} else {
			logged[entry.Event.ID] = entry
		}
	}
	for _, row := range events {
		entry, ok := logged[row.Event.ID]
		if !ok {
			actor, err := s.db.Person(ctx, row.Event.ActorID)
			if err != nil {
				return nil, fmt.Errorf("read the actor of event %d: %w", row.Event.ID, err)
			}
			entry.Event, entry.At = row.Event.Model(thread, actor), row.Event.CreatedAt
			entry.Recipient = model.Recipient{Reason: model.Reason(row.ToldBecause), IsAddressed: row.IsAddressed, Team: row.Team}
			if entry.Reason == 0 {
				entry.Missed = facts.WhyMissed(entry.Event, row.Event.Omissions)
			}
		}
		entries = append(entries, entry)
	}
	slices.SortStableFunc(entries, func(a, b model.HistoryEntry) int { return cmp.Compare(b.At, a.At) })
	return entries, nil
}
