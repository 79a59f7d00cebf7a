-- name: ReposByName :many
SELECT r.* FROM repos r JOIN repo_permissions rp ON rp.repo_id = r.id
WHERE rp.user_id = @user_id AND rp.permission > 0 AND r.slug > @after
  AND instr(lower(r.slug || ' ' || r.full_name), lower(CAST(@search AS TEXT))) > 0
  AND (NOT CAST(@only_watched AS BOOLEAN) OR r.id IN (SELECT w.repo_id FROM watchers w WHERE w.user_id = @user_id AND w.kinds <> 0))
ORDER BY r.slug LIMIT @size;

-- name: OrgWatchedKinds :one
SELECT kinds FROM org_watches WHERE org_id = ? AND user_id = ?;

-- name: ListedThreads :many
SELECT sqlc.embed(t), CAST(coalesce((SELECT p.login FROM people p WHERE p.id = t.author_id), '') AS TEXT) AS author,
    (SELECT count(*) FROM comments c WHERE c.thread_id = t.id AND c.is_internal = 0) AS comments
FROM threads t JOIN thread_readers tr ON tr.thread_id = t.id
WHERE t.repo_id = @repo_id AND tr.user_id = @user_id AND t.id < @before AND CASE
    WHEN t.state IN ('open', 'unknown') THEN t.kind & CAST(@open_kinds AS INTEGER)
    ELSE t.kind & CAST(@ended_kinds AS INTEGER)
END
ORDER BY t.id DESC LIMIT @size;

-- name: OpenThreadCounts :one
SELECT count(CASE t.kind WHEN 1 THEN 1 END) AS issues, count(CASE t.kind WHEN 2 THEN 1 END) AS pulls,
    count(CASE t.kind WHEN 8 THEN 1 END) AS discussions, count(CASE t.kind WHEN 16 THEN 1 END) AS builds
FROM threads t JOIN thread_readers tr ON tr.thread_id = t.id
WHERE t.repo_id = ? AND tr.user_id = ? AND t.state IN ('open', 'unknown');

-- name: ReadsAnyOfKind :one
SELECT EXISTS (
    SELECT 1 FROM threads t JOIN thread_readers tr ON tr.thread_id = t.id WHERE t.repo_id = ? AND t.kind = ? AND tr.user_id = ?
);
