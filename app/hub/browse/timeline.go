package browse

import (
	"context"
	"fmt"
	"slices"

	"belfry/app/hub/access"
	"belfry/app/model"
)

// TimelineEntry reads one entry of a thread's timeline. Its event has no id if the timeline has no such entry.
func (c *Catalog) TimelineEntry(ctx context.Context, user model.User, ref access.ThreadRef, id model.EventID) (entry model.TimelineEntry, err error) {
	thread, err := c.access.Thread(ctx, user, ref)
	if err != nil {
		return entry, err
	}
	held, err := c.access.Permission(ctx, user, thread.Repo.ID)
	if err != nil {
		return entry, err
	}
	page, err := c.timeline(ctx, user, thread, held, model.Paging{Before: int64(id) + 1, Limit: 1})
	if err != nil || len(page.Items) == 0 || page.Items[0].Event.ID != id {
		return model.TimelineEntry{Event: model.Event{Thread: thread}}, err
	}
	return page.Items[0], nil
}

func (c *Catalog) timeline(ctx context.Context, user model.User, thread model.Thread, held model.Permission, paging model.Paging) (page model.Page[model.TimelineEntry], err error) {
	rows, err := c.db.ThreadTimeline(ctx, thread.ID, model.EventID(paging.Before), user.ID, paging.Limit+1)
	if err != nil {
		return page, fmt.Errorf("read the timeline of thread %d: %w", thread.ID, err)
	}
	entries := make([]model.TimelineEntry, len(rows))
	for i, row := range rows {
		actor, err := c.db.Person(ctx, row.Event.ActorID)
		if err != nil {
			return page, fmt.Errorf("read the actor of event %d: %w", row.Event.ID, err)
		}
		entries[i] = model.TimelineEntry{
			Event: row.Event.Model(thread, actor), Body: row.Body, IsDismissed: row.IsDismissed, IsStanding: row.IsLatestVerdict && !row.IsDismissed,
			MayRemove: thread.Repo.Local() && (actor.UserID == user.ID || held >= model.Write),
		}
		if text := entries[i].Event.Text; text.Kind == model.CommentText || text.Kind == model.ReviewText {
			if entries[i].Excerpt, err = c.forgeExcerpt(ctx, user, thread, text); err != nil {
				return page, err
			}
		}
	}
	for i, e := range entries { // A review quotes its first comment on a line, which is listed itself if it mentions the reader.
		if e.Event.Kind == model.ReviewSubmitted && slices.ContainsFunc(entries, func(line model.TimelineEntry) bool {
			return line.Event.IsEcho && line.Event.Text != e.Event.Text && line.Event.Actor.ID == e.Event.Actor.ID && line.Excerpt == e.Excerpt
		}) {
			entries[i].Excerpt = ""
		}
	}
	return model.NewPage(entries, paging, func(e model.TimelineEntry) int64 { return int64(e.Event.ID) }), nil
}

// forgeExcerpt is empty on a local thread, whose page has the whole text.
func (c *Catalog) forgeExcerpt(ctx context.Context, user model.User, thread model.Thread, text model.TextID) (string, error) {
	if thread.Repo.Local() {
		return "", nil
	}
	excerpt, err := c.db.ExcerptOf(ctx, user.ID, model.Event{Thread: thread, Text: text})
	return excerpt.Text, model.Wrap(err, "read the excerpt of %s %d of thread %d", text.Kind, text.Number, thread.ID)
}
