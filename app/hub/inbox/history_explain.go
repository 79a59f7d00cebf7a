package inbox

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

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
	forges = slices.DeleteFunc(forges, func(f model.ForgeLink) bool { return hostOf(f.URL) != address.Host })
	thread, err := s.threadAtAddress(ctx, user, address, isOwnHost, forges)
	if err != nil {
		return x, err
	}
	if thread.ID == 0 {
		x.Finding, x.Sentence = rules.ExplainUnknownAddress(address.Host, isOwnHost, forges)
		return x, nil
	}
	return s.explainThread(ctx, user, thread)
}

func (s *Inboxes) explainThread(ctx context.Context, user model.User, thread model.Thread) (x model.Explanation, err error) {
	facts := rules.ThreadFacts{User: user.ID, LogBegins: s.db.Now().Add(-s.cfg.LogRetention)}
	if facts.Subscription, err = s.Subscription(ctx, user, thread); err != nil {
		return x, err
	}
	if facts.Logins, err = s.db.LoginsOn(ctx, user.ID, thread.Repo.ConnectionID); err != nil {
		return x, fmt.Errorf("list the forge logins of user %d: %w", user.ID, err)
	}
	if facts.WasNotified, err = s.db.WasNotifiedOf(ctx, thread.ID, user.ID); err != nil {
		return x, fmt.Errorf("check whether user %d was notified about thread %d: %w", user.ID, thread.ID, err)
	}
	events, err := s.db.ExplainedEvents(ctx, user.ID, thread.ID, explainedEvents+1)
	if err != nil {
		return x, fmt.Errorf("list the events of thread %d: %w", thread.ID, err)
	}
	facts.HasEvents, x.HasOlder = len(events) > 0, len(events) > explainedEvents
	if x.Entries, err = s.threadHistory(ctx, user, thread, facts, events[:min(len(events), explainedEvents)]); err != nil {
		return x, err
	}
	x.Thread, x.Subscription = thread, facts.Subscription
	x.Finding, x.Sentence = facts.Finding()
	settings, err := s.notifier.NotificationSettings(ctx, user)
	if err != nil {
		return x, err
	}
	x.Muted = rules.MutedSentence(settings.Settings, thread, s.db.Now())
	return x, nil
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
				entry.Missed = facts.WhyMissed(entry.Event)
			}
		}
		entries = append(entries, entry)
	}
	slices.SortStableFunc(entries, func(a, b model.HistoryEntry) int { return cmp.Compare(b.At, a.At) })
	return entries, nil
}
