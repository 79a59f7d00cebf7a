package hub

import (
	"context"

	"belfry/app/model"
	"belfry/db"
)

// Deliveries lists what became of someone's notifications on each channel,
// newest first: those of one thread, or with no thread, all that they may read.
func (h *Hub) Deliveries(ctx context.Context, user model.User, thread model.ThreadID, paging model.Paging) (model.Page[model.Delivery], error) {
	rows, err := h.deliveryRows(ctx, user.ID, thread, paging)
	if err != nil {
		return model.Page[model.Delivery]{}, err
	}
	var deliveries []model.Delivery
	for _, row := range rows {
		event, err := h.db.DeliveryEvent(ctx, row)
		if db.Missing(err) { // its thread was deleted just now
			continue
		} else if err != nil {
			return model.Page[model.Delivery]{}, err
		}
		d := row.Model(event)
		// An outage writes nothing to the rows that wait for it.
		if outage := h.Outage(d.Channel); outage.Since != 0 && d.DueAt != 0 && d.DueAt <= h.Now() {
			d.Status, d.Cause, d.Detail, d.DueAt = model.Pending, model.CauseOutage, outage.sentence(), outage.ProbeAt
		}
		deliveries = append(deliveries, d)
	}
	return model.NewPage(deliveries, paging, func(d model.Delivery) int64 { return int64(d.ID) }), nil
}

func (h *Hub) deliveryRows(ctx context.Context, user model.UserID, thread model.ThreadID, paging model.Paging) ([]db.Delivery, error) {
	before, size := model.DeliveryID(paging.Before), paging.Limit+1
	if thread == 0 {
		return h.db.DeliveryLog(ctx, user, before, size)
	}
	return h.db.ThreadDeliveryLog(ctx, thread, user, before, size)
}
