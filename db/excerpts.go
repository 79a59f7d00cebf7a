package db

import (
	"cmp"
	"context"
	"database/sql"

	"belfry/app/model"
)

const shownNotifications = `
        SELECT n.event_id FROM notifications n CROSS JOIN events e ON e.id = n.event_id
        WHERE n.thread_id = l.thread_id AND n.user_id = @user AND n.event_id <= l.last_event_id AND e.text_kind <> '' AND EXISTS (
            SELECT 1 FROM shown_excerpts x WHERE x.user_id = @user AND x.thread_id = l.thread_id AND x.text_kind = e.text_kind AND x.text_number = e.text_number
        )`

// A review on GitLab has no text, and its words come as a comment. So a comment is addressed to whom its author's wordless review of the same minute is.
const isReviewsComment = `(e.text_kind = 'comment' AND EXISTS (
            SELECT 1 FROM events r CROSS JOIN notifications rn ON rn.thread_id = r.thread_id AND rn.user_id = @user AND rn.event_id = r.id
            WHERE r.thread_id = l.thread_id AND r.text_kind <> '' AND r.text_kind = 'review' AND r.actor_id = e.actor_id
              AND abs(r.happened_at - e.happened_at) <= 60000 AND rn.is_addressed AND NOT EXISTS (
                SELECT 1 FROM shown_excerpts x WHERE x.user_id = @user AND x.thread_id = r.thread_id AND x.text_kind = 'review' AND x.text_number = r.text_number
            )
        ))`

// @events has the last event that counts for each line. Only a thread that has excerpts costs a walk through its notifications.
const selectLineExcerpts = `
WITH lines AS MATERIALIZED (
    SELECT j.key AS place, e.thread_id, e.id AS last_event_id FROM json_each(@events) j CROSS JOIN events e ON e.id = j.value
    WHERE EXISTS (SELECT 1 FROM excerpts x WHERE x.thread_id = e.thread_id)
),
chosen AS MATERIALIZED (
    SELECT l.place, l.thread_id, coalesce(
        (` + shownNotifications + ` AND NOT n.is_read AND (n.is_addressed OR ` + isReviewsComment + `) ORDER BY n.event_id LIMIT 1),
        (` + shownNotifications + ` ORDER BY n.event_id DESC LIMIT 1)
    ) AS event_id
    FROM lines l
)
SELECT c.place, c.event_id, x.text_kind, coalesce(p.login, ''), x.url, x.passages, coalesce(n.reason, 0), coalesce(n.is_addressed, 0)
FROM chosen c LEFT JOIN events e ON e.id = c.event_id
LEFT JOIN notifications n ON n.thread_id = c.thread_id AND n.user_id = @user AND n.event_id = c.event_id
CROSS JOIN shown_excerpts x
    ON x.user_id = @user AND x.thread_id = c.thread_id AND x.text_kind = coalesce(e.text_kind, 'description') AND x.text_number = coalesce(e.text_number, 0)
LEFT JOIN people p ON p.id = x.author_id
WHERE c.event_id IS NOT NULL OR p.user_id IS NOT @user`

// addLineExcerpts gives each line the oldest unread excerpt that is addressed to its reader, else the newest,
// else that of a description which someone else wrote. A line's excerpt is no newer than its place in lastEvents.
func (q *Queries) addLineExcerpts(ctx context.Context, user model.UserID, lines []model.InboxLine, lastEvents []model.EventID) error {
	if len(lines) == 0 {
		return nil
	}
	return q.eachRow(ctx, selectLineExcerpts, []any{sql.Named("user", user), sql.Named("events", jsonArray(lastEvents))}, func(rows *sql.Rows) error {
		var place int
		var event model.Event
		var shown ShownExcerptRow
		var reader model.Recipient
		if err := rows.Scan(&place, &event.ID, &event.Text.Kind, &shown.Author, &shown.URL, &shown.Passages, &reader.Reason, &reader.IsAddressed); err != nil {
			return err
		}
		event.Thread = lines[place].Event.Thread
		lines[place].Excerpt = shown.model(user, event)
		lines[place].Excerpt.IsMention = reader.Mentioned()
		return nil
	})
}

// ExcerptOf is what someone who may read an event's thread is shown of the event's text. It may be none.
func (q *Queries) ExcerptOf(ctx context.Context, user model.UserID, event model.Event) (model.Excerpt, error) {
	shown, err := q.ShownExcerpt(ctx, user, event.Thread.ID, event.Text.Kind, event.Text.Number)
	return OrZero(shown.model(user, event), err)
}

func (x ShownExcerptRow) model(user model.UserID, event model.Event) model.Excerpt {
	url := cmp.Or(x.URL, event.Thread.Link())
	if event.Thread.ForgeURL == "" && x.URL == "" && event.Text.Kind != model.DescriptionText {
		url += "#event-" + event.ID.String()
	}
	return model.Excerpt{Author: x.Author, Text: x.Passages.For(user), URL: url}
}
