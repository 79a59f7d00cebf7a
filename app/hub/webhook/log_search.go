package webhook

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// found is the deliveries that an id or a thread leads to, by their rows. They are few enough to be filtered in memory.
type found map[int64]db.FoundDelivery

func (f found) add(rows []db.FoundDelivery) {
	for _, row := range rows {
		f[row.ID] = row
	}
}

func (f found) keep(isKept func(db.FoundDelivery) bool) {
	maps.DeleteFunc(f, func(_ int64, row db.FoundDelivery) bool { return !isKept(row) })
}

func (f found) has(row db.FoundDelivery) bool { return f[row.ID].ID != 0 }

func isSameEvent(a, b model.EventKind) bool { return strings.EqualFold(string(a), string(b)) }

// searchLog reads the newest deliveries that the filter's search, delivery and thread lead to. It leaves
// out those that match only because the search names their event, unless a delivery or a thread is given too.
func (e *Endpoints) searchLog(ctx context.Context, hooks []model.Webhook, filter model.WebhookLogFilter, before, size int64) ([]model.WebhookDelivery, error) {
	byID, byThread, bySearch := found{}, found{}, found{}
	err := cmp.Or(
		e.findByID(ctx, hooks, filter.Delivery, byID), e.findByThread(ctx, hooks, filter.Thread, byThread),
		e.findByID(ctx, hooks, filter.Search, bySearch), e.findByThread(ctx, hooks, filter.Search, bySearch),
	)
	if err != nil {
		return nil, fmt.Errorf("search the delivery log: %w", err)
	}
	all, event := found{}, input.LoggedEvent(filter.Search, hooks)
	for _, some := range []found{byID, byThread, bySearch} {
		maps.Copy(all, some)
	}
	all.keep(func(d db.FoundDelivery) bool {
		return d.ID < before && (filter.Status == "" || d.Status == filter.Status) && (filter.Event == "" || isSameEvent(d.Event, filter.Event)) &&
			(filter.Delivery == "" || byID.has(d)) && (filter.Thread == "" || byThread.has(d)) &&
			(filter.Search == "" || bySearch.has(d) || isSameEvent(d.Event, event))
	})
	ids := slices.Sorted(maps.Keys(all))
	var deliveries []model.WebhookDelivery
	for _, id := range ids[max(0, int64(len(ids))-size):] {
		row, err := db.OrZero(e.db.LoggedWebhookDelivery(ctx, id))
		if err != nil {
			return nil, fmt.Errorf("read webhook delivery %d: %w", id, err)
		}
		// It may have been pruned since it was found.
		if i := slices.IndexFunc(hooks, func(hook model.Webhook) bool { return hook.ID == row.WebhookDelivery.WebhookID }); i >= 0 {
			deliveries = append(deliveries, webhookDeliveryOf(hooks[i], row.WebhookDelivery, row.Name, row.Message))
		}
	}
	return deliveries, nil
}

func idsOf(hooks []model.Webhook) []model.WebhookID {
	return model.Map(hooks, func(hook model.Webhook) model.WebhookID { return hook.ID })
}

func (e *Endpoints) findByID(ctx context.Context, hooks []model.Webhook, id string, into found) error {
	if id == "" {
		return nil
	}
	for _, hook := range hooks {
		row, err := webhookDeliveryNamed(ctx, e.db.Queries, hook.ID, id)
		if model.KindOf(err) == model.KindNotFound {
			continue
		}
		if err != nil {
			return err
		}
		into.add([]db.FoundDelivery{{ID: row.WebhookDelivery.ID, Status: row.WebhookDelivery.Status, Event: row.WebhookDelivery.Event}})
	}
	rows, err := e.db.WebhookDeliveriesByID(ctx, idsOf(hooks), id)
	into.add(rows)
	return model.Wrap(err, "find the deliveries of an id")
}

func (e *Endpoints) findByThread(ctx context.Context, hooks []model.Webhook, text string, into found) error {
	if text == "" || len(hooks) == 0 {
		return nil
	}
	search := input.ThreadSearchOf(text, hooks[0].Owner.Connection.Kind)
	if search.Stored != (input.ThreadAddress{}) {
		thread, err := db.OrZero(e.threadAt(ctx, search.Stored))
		if err != nil {
			return fmt.Errorf("read the thread at an address: %w", err)
		}
		search.Repo, search.Refs = thread.Repo.FullName, []string{thread.Ref}
	}
	rows, err := e.db.WebhookDeliveriesByThread(ctx, idsOf(hooks), search.Repo, search.Refs)
	into.add(rows)
	return model.Wrap(err, "find the deliveries of a thread")
}

// threadAt checks no permission, since the thread only chooses among deliveries that the caller may read.
func (e *Endpoints) threadAt(ctx context.Context, address input.ThreadAddress) (thread model.Thread, err error) {
	if address.ID == 0 {
		repo, err := e.db.RepoBySlug(ctx, address.Repo)
		if err != nil {
			return thread, fmt.Errorf("find its repository: %w", err)
		}
		row, err := e.db.ThreadByNumber(ctx, repo.ID, address.Kind, address.Number)
		if err != nil {
			return thread, fmt.Errorf("find it by its number: %w", err)
		}
		address.ID = row.ID
	}
	thread, err = e.db.Thread(ctx, address.ID)
	return thread, model.Wrap(err, "read thread %d", address.ID)
}
