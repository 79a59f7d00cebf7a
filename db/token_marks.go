package db

import (
	"context"
	"database/sql"
	"time"

	"belfry/app/model"
)

// A line that a webhook brought may be read before a poll has listed its thread. If its news is
// younger than this, its mark is kept for that poll.
const unlistedFor = time.Hour

// insertMarks is for one thread, or else the lines of a triage. A token that may only read has the limit 2.
const insertMarks = `
REPLACE INTO token_marks (token_id, thread_id, is_subscription, mark, event_id, created_at, due_at)
SELECT k.id, t.id, @is_subscription, @mark, l.event_id, @now, @now
FROM forge_tokens k CROSS JOIN threads t CROSS JOIN repos r ON r.id = t.repo_id AND r.connection_id = k.connection_id
LEFT JOIN inbox_lines l ON l.thread_id = t.id AND l.user_id = @user
WHERE k.user_id = @user AND k.is_written_back AND k.limits & 2 = 0 AND (
    @is_subscription
    OR EXISTS (SELECT 1 FROM token_threads tt WHERE tt.thread_id = t.id AND tt.user_id = @user AND tt.notification_id <> '')
    OR EXISTS (SELECT 1 FROM events e WHERE e.id = l.event_id AND e.created_at > @recent)
) AND t.id IN (SELECT @thread UNION ALL SELECT thread_id FROM triaged_lines WHERE triage_id = @triage AND thread_id IN (SELECT value FROM json_each(@threads)))`

// QueueMark has what someone did to a thread's line done on its forge too, if they have a token that is to do so.
func (tx *Tx) QueueMark(ctx context.Context, user model.UserID, mark model.Mark, thread model.ThreadID) error {
	return tx.queueMarks(ctx, user, mark, thread, 0, nil)
}

// QueueTriageMarks is QueueMark for each line of a triage among some threads.
func (tx *Tx) QueueTriageMarks(ctx context.Context, user model.UserID, mark model.Mark, triage int64, threads []model.ThreadID) error {
	return tx.queueMarks(ctx, user, mark, 0, triage, threads)
}

func (tx *Tx) queueMarks(ctx context.Context, user model.UserID, mark model.Mark, thread model.ThreadID, triage int64, threads []model.ThreadID) error {
	queued, err := tx.affected(ctx, insertMarks, sql.Named("thread", thread), sql.Named("triage", triage), sql.Named("user", user), sql.Named("mark", mark),
		sql.Named("threads", jsonArray(threads)), sql.Named("is_subscription", mark.IsSubscription()), sql.Named("now", tx.Now), sql.Named("recent", tx.Now.Add(-unlistedFor)))
	if err != nil || queued == 0 {
		return err
	}
	tokens, err := tx.WakeOwnTokens(ctx, int64(tx.Now), user)
	for _, token := range tokens {
		if err := tx.Schedule(PollQueue, int64(token.ID), token.DueAt); err != nil {
			return err
		}
	}
	return err
}
