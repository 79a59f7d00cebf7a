package webhook

import (
	"context"
	"fmt"
	"slices"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// searchLog reads the newest deliveries that the filter's search, delivery and thread lead to. It leaves
// out those that match only because the search names their event, unless a delivery or a thread is given too.
func (e *Endpoints) searchLog(ctx context.Context, hooks []model.Webhook, filter model.WebhookLogFilter, before, size int64) ([]model.WebhookDelivery, error) {
	matches, err := e.matchesOf(ctx, hooks, filter)
	if err != nil || len(matches) == 0 {
		return nil, err
	}
	ids, err := e.db.SearchWebhookLog(ctx, db.LogSearch{
		Hooks:   model.Map(hooks, func(hook model.Webhook) model.WebhookID { return hook.ID }),
		Matches: matches, Status: filter.Status, Event: filter.Event, Before: before, Size: size,
	})
	if err != nil {
		return nil, fmt.Errorf("search the delivery log: %w", err)
	}
	var deliveries []model.WebhookDelivery
	for _, id := range ids {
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

// matchesOf has one match for each of the filter's delivery, thread and search that is given.
func (e *Endpoints) matchesOf(ctx context.Context, hooks []model.Webhook, filter model.WebhookLogFilter) (matches []db.LogMatch, err error) {
	for _, text := range []struct{ id, thread string }{{id: filter.Delivery}, {thread: filter.Thread}, {filter.Search, filter.Search}} {
		if text.id+text.thread == "" || len(hooks) == 0 {
			continue
		}
		match := db.LogMatch{ID: text.id}
		if match.Row, err = e.rowNamed(ctx, hooks, text.id); err != nil {
			return nil, err
		}
		if match.Repo, match.Refs, err = e.threadNamed(ctx, hooks[0].Owner.Connection.Kind, text.thread); err != nil {
			return nil, err
		}
		if isSearch := text.id == text.thread; isSearch && len(matches) > 0 {
			match.Event = input.LoggedEvent(filter.Search, hooks)
		}
		matches = append(matches, match)
	}
	return matches, nil
}

// rowNamed is 0 unless one of the webhooks has a delivery with this id.
func (e *Endpoints) rowNamed(ctx context.Context, hooks []model.Webhook, name string) (int64, error) {
	for _, hook := range hooks {
		if row, err := webhookDeliveryNamed(ctx, e.db.Queries, hook.ID, name); err == nil || model.KindOf(err) != model.KindNotFound {
			return row.WebhookDelivery.ID, err
		}
	}
	return 0, nil
}

func (e *Endpoints) threadNamed(ctx context.Context, forge model.ForgeKind, text string) (repo string, refs []string, err error) {
	search := input.ThreadSearchOf(text, forge)
	if search.Stored == (input.ThreadAddress{}) {
		return search.Repo, search.Refs, nil
	}
	thread, err := db.OrZero(e.threadAt(ctx, search.Stored))
	return thread.Repo.FullName, []string{thread.Ref}, model.Wrap(err, "read the thread at an address")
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
