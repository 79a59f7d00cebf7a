package db

import (
	"context"
	"database/sql"

	"belfry/app/model"
	"belfry/app/rules"
)

// The statements of a fan-out take all recipients at once, as a JSON array,
// which sqlc cannot express.

const selectSubscribers = `
SELECT s.user_id, s.person_id, s.reasons, coalesce(s.user_id IN (SELECT user_id FROM unsubscribes WHERE thread_id = @thread), 0),
    EXISTS (SELECT 1 FROM thread_readers tr WHERE tr.thread_id = @thread AND tr.user_id = s.user_id)
        AND (NOT @is_internal OR EXISTS (SELECT 1 FROM thread_confidants tc WHERE tc.thread_id = @thread AND tc.user_id = s.user_id))
FROM (
    SELECT p.user_id, pa.person_id, pa.reasons FROM participants pa JOIN people p ON p.id = pa.person_id
    WHERE pa.thread_id = @thread AND pa.reasons <> 0
    UNION ALL
    SELECT w.user_id, NULL, 64 FROM watchers w WHERE @watched_kind <> 0 AND w.repo_id = @repo AND w.kinds & @watched_kind
) s
WHERE NOT @only_told OR EXISTS (SELECT 1 FROM inbox_lines l WHERE l.thread_id = @thread AND l.user_id = s.user_id)`

// Subscribers lists those who follow the event's thread and may read the event, and apart from
// them those who may not or have no account. Watchers are left out when the event cannot reach them.
func (q *Queries) Subscribers(ctx context.Context, event model.Event) (readers, barred []rules.Subscriber, err error) {
	watched, reach := event.Thread.Kind, rules.ReachOf(event)
	if reach == rules.AddressedOnly || reach == rules.Participants {
		watched = 0
	}
	args := []any{
		sql.Named("thread", event.Thread.ID), sql.Named("repo", event.Thread.Repo.ID),
		sql.Named("watched_kind", watched), sql.Named("is_internal", event.IsInternal), sql.Named("only_told", reach == rules.AlreadyTold),
	}
	var s rules.Subscriber
	var canRead bool
	err = q.eachRow(ctx, selectSubscribers, args, func(rows *sql.Rows) error {
		if err := rows.Scan(&s.UserID, &s.PersonID, &s.Reasons, &s.IsUnsubscribed, &canRead); err != nil {
			return err
		}
		if canRead {
			readers = append(readers, s)
		} else {
			barred = append(barred, s)
		}
		return nil
	})
	return readers, barred, err
}

// audience is the recipients of an event who hear of it in the same way.
type audience struct {
	model.Recipient // without a user or a rule
	users           []model.UserID
}

// audiences groups recipients, so that each group is written by one statement.
func audiences(recipients []model.Recipient) []audience {
	var groups []audience
	index := map[model.Recipient]int{}
	for _, r := range recipients {
		user := r.UserID
		r.UserID, r.FollowedBy = 0, ""
		i, ok := index[r]
		if !ok {
			i, index[r] = len(groups), len(groups)
			groups = append(groups, audience{Recipient: r})
		}
		groups[i].users = append(groups[i].users, user)
	}
	return groups
}

// newLineChecks is the sole_actor_id and needs_row_check of a new line; see migration 13.
const newLineChecks = `
    iif(@is_bot OR value IN (SELECT user_id FROM mutes WHERE actor_id = @actor), @actor, 0),
    @is_confidential OR value IN (SELECT user_id FROM mutes WHERE thread_id = @thread)
        OR NOT @is_personal_repo AND value IN (SELECT user_id FROM token_threads WHERE thread_id = @thread)`

// Forges report a request or an assignment before the opening that it came
// with. So an opening does not replace the sentence of a line that is still unread.
// News brings a line back from Done, but ends a snooze only if it is addressed to the person.
const upsertInboxLines = `
INSERT INTO inbox_lines (thread_id, user_id, repo_id, kind, event_id, shown_event_id, position, total, reasons, is_unread, sole_actor_id, needs_row_check)
SELECT @thread, value, @repo, @kind, @event, @event, @event << 20, 1, @reason, 1, ` + newLineChecks + `
FROM json_each(@users) WHERE true
ON CONFLICT (thread_id, user_id) DO UPDATE SET
    event_id = @event, position = excluded.position, shown_event_id = iif(@is_opening AND is_unread, shown_event_id, @event),
    total = total + 1, reasons = reasons | @reason, is_unread = 1,
    box = iif(box = 'snoozed' AND NOT @is_addressed, box, 'inbox'), wakes_at = iif(@is_addressed, NULL, wakes_at),
    sole_actor_id = CASE
        WHEN NOT is_unread OR sole_actor_id = excluded.sole_actor_id THEN excluded.sole_actor_id
        WHEN @is_bot AND (sole_actor_id = -1 OR EXISTS (SELECT 1 FROM people WHERE id = sole_actor_id AND is_bot)) THEN -1
        ELSE 0
    END`

const insertNotifications = `
INSERT INTO notifications (thread_id, user_id, event_id, reason, is_addressed, team, is_read, is_done_by_rule)
SELECT @thread, value, @event, @reason, @is_addressed, @team, @is_done, @is_done FROM json_each(@users)`

// An own token's event reaches its owner without a check of their access, which may be in doubt just then.
const doubtBadgeOfOwner = `
INSERT INTO badge_doubts SELECT @user WHERE NOT EXISTS (SELECT 1 FROM thread_readers tr WHERE tr.thread_id = @thread AND tr.user_id = @user)`

// Notify puts an event in its recipients' inboxes. They must be able to read it, unless it is their own token's: see Badges.
func (tx *Tx) Notify(ctx context.Context, event model.Event, recipients []model.Recipient) error {
	return tx.notify(ctx, upsertInboxLines, event, recipients, false)
}

func (tx *Tx) notify(ctx context.Context, upsertLines string, event model.Event, recipients []model.Recipient, isDone bool) error {
	thread, opens := event.Thread, rules.RuleFor(event.Kind).ActorBecomes == model.ReasonAuthor
	if event.OwnerID != 0 && len(recipients) > 0 {
		if _, err := tx.db.ExecContext(ctx, doubtBadgeOfOwner, sql.Named("thread", thread.ID), sql.Named("user", event.OwnerID)); err != nil {
			return err
		}
	}
	for _, a := range audiences(recipients) {
		args := []any{
			sql.Named("thread", thread.ID), sql.Named("repo", thread.Repo.ID), sql.Named("kind", thread.Kind), sql.Named("is_confidential", thread.IsConfidential),
			sql.Named("is_personal_repo", thread.Repo.IsPersonal), sql.Named("event", event.ID), sql.Named("is_opening", opens && !event.IsEcho),
			sql.Named("actor", int64(event.Actor.ID)), sql.Named("is_bot", event.Actor.IsBot), sql.Named("is_done", isDone),
			sql.Named("users", jsonArray(a.users)), sql.Named("reason", a.Reason), sql.Named("is_addressed", a.IsAddressed), sql.Named("team", a.Team),
		}
		if _, err := tx.db.ExecContext(ctx, upsertLines, args...); err != nil {
			return err
		}
		if _, err := tx.db.ExecContext(ctx, insertNotifications, args...); err != nil {
			return err
		}
	}
	return nil
}
