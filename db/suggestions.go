package db

import (
	"context"
	"database/sql"

	"belfry/app/filter"
	"belfry/app/model"
)

// Names are taken from the threads of a person's 500 newest lines, and from those of the 1,000 newest threads
// that they may read, since a rule can follow what has never been in their inbox. A row may have several, one to a line.
const selectNamesInThreads = `
WITH own AS MATERIALIZED (
    SELECT l.thread_id, l.shown_event_id, l.position FROM inbox_piles p CROSS JOIN inbox_lines l ON ` + inPile + `
    WHERE p.user_id = @user ORDER BY l.position DESC LIMIT 500
),
recent AS MATERIALIZED (
    SELECT * FROM own
    UNION ALL
    SELECT id, NULL, id - (SELECT max(id) FROM threads) FROM threads
    WHERE id > (SELECT max(id) FROM threads) - 1000 AND id NOT IN (SELECT thread_id FROM own)
)
SELECT CASE @key
    WHEN 'repo' THEN r.full_name
    WHEN 'forge' THEN (SELECT c.name || char(10) || c.kind FROM connections c WHERE c.id = r.connection_id)
    WHEN 'author' THEN (SELECT a.login FROM people a WHERE a.id = t.author_id)
    WHEN 'actor' THEN (SELECT a.login FROM people a WHERE a.id = coalesce((SELECT e.actor_id FROM events e WHERE e.id = recent.shown_event_id), t.author_id))
    WHEN 'label' THEN t.labels
    WHEN 'base' THEN t.base_branch
    WHEN 'path' THEN (SELECT cp.names FROM changed_paths cp WHERE cp.thread_id = t.id AND instr(lower(cp.names), lower(@typed)))
END AS names
FROM recent CROSS JOIN threads t ON t.id = recent.thread_id CROSS JOIN repos r ON r.id = t.repo_id
WHERE names <> '' AND EXISTS (SELECT 1 FROM thread_readers tr WHERE tr.thread_id = t.id AND tr.user_id = @user)
GROUP BY names ORDER BY max(recent.position) DESC LIMIT iif(@key = 'path', 50, -1)`

// NamesInThreads lists values that a key has on recent threads that someone may read, newest first.
// Of paths it lists only those of a few pull requests, each of which changes one that contains typed.
func (q *Queries) NamesInThreads(ctx context.Context, user model.UserID, key filter.Key, typed string) ([]string, error) {
	args := []any{sql.Named("user", user), sql.Named("key", string(key)), sql.Named("typed", typed)}
	return collect(ctx, q, selectNamesInThreads, args, scanOne[string])
}
