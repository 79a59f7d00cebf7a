package inbox

import (
	"cmp"
	"context"
	"math"
	"slices"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

const explainedEvents = 50

// Explain says why someone did or did not hear of the thread at an address.
// Host is the one at which they reach Belfry, which need not be the configured one.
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
	if err != nil || thread.ID == 0 {
		x.Finding, x.Sentence = rules.Unknown(address.Host, isOwnHost, forges)
		return x, err
	}
	return s.explainThread(ctx, user, thread)
}

func (s *Inboxes) explainThread(ctx context.Context, user model.User, thread model.Thread) (x model.Explanation, err error) {
	seen := rules.Hindsight{User: user.ID, LogBegins: s.db.Now().Add(-s.cfg.LogRetention)}
	if seen.Subscription, err = s.Subscription(ctx, user, thread); err != nil {
		return x, err
	}
	if seen.Logins, err = s.db.LoginsOn(ctx, user.ID, thread.Repo.ConnectionID); err != nil {
		return x, err
	}
	if seen.WasTold, err = s.db.WasToldOf(ctx, thread.ID, user.ID); err != nil {
		return x, err
	}
	events, err := s.db.EventsInHindsight(ctx, user.ID, thread.ID, explainedEvents+1)
	if err != nil {
		return x, err
	}
	seen.HasEvents, x.HasOlder = len(events) > 0, len(events) > explainedEvents
	if x.Entries, err = s.threadHistory(ctx, user, thread, seen, events[:min(len(events), explainedEvents)]); err != nil {
		return x, err
	}
	x.Thread, x.Subscription = thread, seen.Subscription
	x.Finding, x.Sentence = seen.Finding()
	settings, err := s.notifier.NotificationSettings(ctx, user)
	x.Muted = rules.MutedSentence(settings.Settings, thread, s.db.Now())
	return x, err
}

// threadHistory has an entry for each of the events, and for each reminder.
func (s *Inboxes) threadHistory(ctx context.Context, user model.User, thread model.Thread, seen rules.Hindsight, events []db.EventsInHindsightRow) ([]model.HistoryEntry, error) {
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
				return nil, err
			}
			entry.Event, entry.At = row.Event.Model(thread, actor), row.Event.CreatedAt
			entry.Recipient = model.Recipient{Reason: model.Reason(row.ToldBecause), IsAddressed: row.IsAddressed, Team: row.Team}
			if entry.Reason == 0 {
				entry.Missed = seen.WhyMissed(entry.Event)
			}
		}
		entries = append(entries, entry)
	}
	slices.SortStableFunc(entries, func(a, b model.HistoryEntry) int { return cmp.Compare(b.At, a.At) })
	return entries, nil
}
