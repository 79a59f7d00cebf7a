package inbox

import (
	"context"
	"slices"

	"belfry/app/model"
	"belfry/app/rules"
)

// History lists someone's notifications, newest first, each with what became of it on each channel.
func (s *Inboxes) History(ctx context.Context, user model.User, paging model.Paging) (model.Page[model.HistoryEntry], error) {
	// An entry has at most one row for each channel. Reading one row more than a full page
	// can have makes sure that the page's last entry is complete.
	rows := model.Paging{Before: paging.Before, Limit: paging.Limit*int64(len(rules.Channels)) + 1}
	deliveries, err := s.notifier.Deliveries(ctx, user, 0, rows)
	if err != nil {
		return model.Page[model.HistoryEntry]{}, err
	}
	return model.NewPage(historyEntries(deliveries.Items), paging, func(e model.HistoryEntry) int64 {
		return int64(min(e.Deliveries[0].ID, e.Deliveries[len(e.Deliveries)-1].ID))
	}), nil
}

// historyEntries groups deliveries into one entry for each notification. The deliveries of
// a notification are inserted together, so they are adjacent in the list.
func historyEntries(deliveries []model.Delivery) []model.HistoryEntry {
	var entries []model.HistoryEntry
	for _, d := range deliveries {
		if n := len(entries); n == 0 || !belongsTo(d, entries[n-1]) {
			entries = append(entries, model.HistoryEntry{Notification: d.Notification, IsReminder: d.IsReminder, At: d.CreatedAt})
		}
		entry := &entries[len(entries)-1]
		entry.Deliveries = append(entry.Deliveries, d)
		slices.SortFunc(entry.Deliveries, func(a, b model.Delivery) int {
			return rules.ChannelIndex(a.Channel) - rules.ChannelIndex(b.Channel)
		})
	}
	return entries
}

func belongsTo(d model.Delivery, entry model.HistoryEntry) bool {
	return d.Event.ID == entry.Event.ID && d.Event.Thread.ID == entry.Event.Thread.ID && d.IsReminder == entry.IsReminder && d.CreatedAt == entry.At
}
