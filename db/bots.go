package db

import (
	"context"
	"database/sql"

	"belfry/app/model"
)

// SetIsBot changes whether a person is a bot. Their inbox lines follow when BotQueue is drained.
func (tx *Tx) SetIsBot(ctx context.Context, person model.Person, isBot bool) error {
	if person.IsBot == isBot {
		return nil
	}
	if person.ConnectionID == 0 {
		if err := tx.SetUserIsBot(ctx, isBot, person.UserID); err != nil {
			return err
		}
	}
	if err := tx.SetPersonIsBot(ctx, isBot, person.ID); err != nil {
		return err
	}
	return tx.AddBotChange(ctx, person.ID)
}

// A line that has been read can be made unread again without its actors being looked at, so all of them count.
const redrawSoleActors = `
UPDATE inbox_lines SET sole_actor_id = (` + selectSoleActor + ` AND NOT (n.is_read AND inbox_lines.is_unread))
WHERE (thread_id, user_id) IN (SELECT value ->> 0, value ->> 1 FROM json_each(@lines))`

// RedrawSoleActors works out again which of some lines only bots have caused.
func (tx *Tx) RedrawSoleActors(ctx context.Context, lines []LinesOfBotChangeRow) error {
	keys := model.Map(lines, func(l LinesOfBotChangeRow) [2]int64 { return [2]int64{int64(l.ThreadID), int64(l.UserID)} })
	_, err := tx.db.ExecContext(ctx, redrawSoleActors, sql.Named("lines", jsonArray(keys)))
	return err
}
