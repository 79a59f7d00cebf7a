-- name: ReviewByID :one
SELECT * FROM reviews WHERE id = ?;

-- name: VerdictsOf :many
SELECT id, is_dismissed, created_at FROM reviews WHERE thread_id = ? AND author_id = ? AND verdict <> 'commented' ORDER BY created_at, id;

-- name: DismissReview :exec
UPDATE reviews SET is_dismissed = 1 WHERE id = ?;

-- name: DismissedThrough :one
SELECT through_at FROM dismissals WHERE thread_id = ? AND person_id = ?;

-- name: SetDismissedThrough :exec
REPLACE INTO dismissals (thread_id, person_id, through_at) VALUES (?, ?, ?);

-- name: UntoldOfChanges :many
SELECT c.review_id, sqlc.embed(p) FROM changed_since_review c JOIN people p ON p.id = c.person_id
WHERE c.thread_id = ? AND c.outdated_at IS NULL ORDER BY p.login;

-- name: MarkReviewOutdated :exec
UPDATE reviews SET outdated_at = ? WHERE id = ?;

-- name: OpenRequestsOf :many
SELECT person_id, team_id FROM review_requests WHERE thread_id = ? AND state = 'open' ORDER BY id;

-- name: TeamByID :one
SELECT * FROM teams WHERE id = ?;
