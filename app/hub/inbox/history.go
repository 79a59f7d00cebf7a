package inbox

import (
	"cmp"
	"context"
	"slices"

	"belfry/app/model"
	"belfry/app/rules"
)

// History lists someone's notifications, newest first, each with what became of it on each channel.
func (s *Inboxes) History(ctx context.Context, user model.User, paging model.Paging) (model.Page[model.HistoryEntry], error) {
	// That is a full page if each entry has one row for each channel, and at least one entry however many destinations it has.
	rows := model.Paging{Before: paging.Before, Limit: paging.Limit*int64(len(rules.Channels)) + model.MaxDestinations}
	deliveries, err := s.notifier.Deliveries(ctx, user, 0, rows)
	if err != nil {
		return model.Page[model.HistoryEntry]{}, err
	}
	entries := historyEntries(deliveries.Items)
	if deliveries.Next != 0 && len(entries) > 1 { // The last may lack rows, so it begins the next page.
		paging.Limit = min(paging.Limit, int64(len(entries)-1))
	}
	return model.NewPage(entries, paging, func(e model.HistoryEntry) int64 {
		return int64(slices.Min(model.Map(e.Deliveries, func(d model.Delivery) model.DeliveryID { return d.ID })))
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
			return cmp.Or(rules.ChannelIndex(a.Channel)-rules.ChannelIndex(b.Channel), cmp.Compare(a.Destination, b.Destination))
		})
	}
	return entries
}

func belongsTo(d model.Delivery, entry model.HistoryEntry) bool {
	return d.Event.ID == entry.Event.ID && d.Event.Thread.ID == entry.Event.Thread.ID && d.IsReminder == entry.IsReminder && d.CreatedAt == entry.At
}
