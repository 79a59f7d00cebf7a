-- +goose Up

-- There are more kinds of thread: 8 discussions, 16 builds, 32 commits, 64 alerts, 128 deployments.

ALTER TABLE repos ADD COLUMN default_branch TEXT NOT NULL DEFAULT '';
UPDATE repos SET default_branch = 'main' WHERE connection_id IS NULL;

ALTER TABLE threads ADD COLUMN labels TEXT NOT NULL DEFAULT ''; -- one to a line
ALTER TABLE threads ADD COLUMN base_branch TEXT NOT NULL DEFAULT '';
ALTER TABLE threads ADD COLUMN head_branch TEXT NOT NULL DEFAULT '';
ALTER TABLE threads ADD COLUMN changed_files INTEGER NOT NULL DEFAULT 0;
ALTER TABLE threads ADD COLUMN additions INTEGER NOT NULL DEFAULT 0;
ALTER TABLE threads ADD COLUMN deletions INTEGER NOT NULL DEFAULT 0;
ALTER TABLE threads ADD COLUMN merge_sha TEXT NOT NULL DEFAULT '';
ALTER TABLE threads ADD COLUMN merger_id INTEGER REFERENCES people ON DELETE SET NULL;
CREATE INDEX threads_merge ON threads (repo_id, merge_sha);
CREATE INDEX threads_merger ON threads (merger_id);

-- A repository that its forge says does not exist. It may only be hidden from the token, so it is kept for a while.
CREATE TABLE gone_repos (
    repo_id INTEGER PRIMARY KEY REFERENCES repos ON DELETE CASCADE,
    gone_at INTEGER NOT NULL
) STRICT;

-- Forges grant access to issues, pull requests and releases. For the other kinds, see model.ThreadKinds.Grants.
DROP VIEW thread_readers;
CREATE VIEW thread_readers AS
SELECT t.id AS thread_id, u.id AS user_id
FROM threads t JOIN repos r ON r.id = t.repo_id JOIN users u ON u.suspended_at IS NULL
WHERE CASE
    WHEN u.is_admin THEN 1
    WHEN t.kind = 64 THEN EXISTS (SELECT 1 FROM repo_permissions rp WHERE rp.repo_id = r.id AND rp.user_id = u.id AND rp.permission = 3)
    WHEN t.is_confidential THEN EXISTS (SELECT 1 FROM thread_confidants tc WHERE tc.thread_id = t.id AND tc.user_id = u.id)
    WHEN r.connection_id IS NULL AND r.public_kinds & iif(t.kind < 8, t.kind, iif(t.kind = 8, 1, 2)) THEN 1
    ELSE EXISTS (
        SELECT 1 FROM people p
        WHERE p.user_id = u.id AND p.connection_id IS r.connection_id AND CASE
            WHEN r.public_kinds & iif(t.kind < 8, t.kind, iif(t.kind = 8, 1, 2)) THEN 1
            WHEN EXISTS (SELECT 1 FROM connections c WHERE c.id = r.connection_id AND c.token IS NULL)
                THEN EXISTS (SELECT 1 FROM participants pa WHERE pa.thread_id = t.id AND pa.person_id = p.id AND pa.reasons & 39)
            ELSE EXISTS (SELECT 1 FROM grants g WHERE g.repo_id = r.id AND g.person_id = p.id AND g.kinds & iif(t.kind < 8, t.kind, iif(t.kind = 8, 1, 2)))
                OR EXISTS (SELECT 1 FROM org_admins oa WHERE oa.org_id = r.org_id AND oa.person_id = p.id)
        END
    )
END;

-- A watch on the forge covers what it covers there, which includes discussions and not builds.
DROP VIEW watchers;
CREATE VIEW watchers AS
SELECT w.repo_id, w.user_id, w.kinds FROM watches w
UNION ALL
SELECT r.id, ow.user_id, ow.kinds
FROM repos r JOIN org_watches ow ON ow.org_id = r.org_id
WHERE NOT EXISTS (SELECT 1 FROM watches w WHERE w.repo_id = r.id AND w.user_id = ow.user_id)
UNION ALL
SELECT r.id, p.user_id, 15
FROM repos r JOIN forge_watches fw ON fw.repo_id = r.id JOIN people p ON p.id = fw.person_id
WHERE p.user_id IS NOT NULL
  AND NOT EXISTS (SELECT 1 FROM watches w WHERE w.repo_id = r.id AND w.user_id = p.user_id)
  AND NOT EXISTS (SELECT 1 FROM org_watches ow WHERE ow.org_id = r.org_id AND ow.user_id = p.user_id);

DROP VIEW open_requests;
CREATE VIEW open_requests AS
SELECT rr.thread_id, p.user_id, rr.team_id, rr.actor_id, rr.changed_at
FROM review_requests rr
JOIN threads t ON t.id = rr.thread_id
JOIN people p ON p.id = rr.person_id
WHERE rr.state = 'open' AND t.state = 'open' AND NOT EXISTS (SELECT 1 FROM gone_repos g WHERE g.repo_id = t.repo_id)
UNION ALL
SELECT rr.thread_id, p.user_id, rr.team_id, rr.actor_id, rr.changed_at
FROM review_requests rr
JOIN threads t ON t.id = rr.thread_id
JOIN team_members m ON m.team_id = rr.team_id
JOIN people p ON p.id = m.person_id
WHERE rr.state = 'open' AND t.state = 'open' AND p.id IS NOT t.author_id AND NOT EXISTS (SELECT 1 FROM gone_repos g WHERE g.repo_id = t.repo_id);

-- The head that a review was given on, and when its author was told that the head has moved since.
ALTER TABLE reviews ADD COLUMN head_sha TEXT NOT NULL DEFAULT '';
ALTER TABLE reviews ADD COLUMN outdated_at INTEGER;
ALTER TABLE reviews ADD COLUMN is_dismissed INTEGER NOT NULL DEFAULT 0;
UPDATE reviews SET head_sha = (SELECT t.head_sha FROM threads t WHERE t.id = reviews.thread_id);

-- The reviewers whose standing verdict asks for changes, and who have neither reviewed the present head nor been asked again.
CREATE VIEW changed_since_review AS
SELECT rv.id AS review_id, rv.thread_id, rv.author_id AS person_id, rv.created_at, rv.outdated_at
FROM reviews rv JOIN threads t ON t.id = rv.thread_id
WHERE t.state = 'open' AND rv.head_sha <> '' AND rv.head_sha <> t.head_sha AND rv.author_id IS NOT t.author_id
  AND rv.id = (SELECT l.id FROM reviews l WHERE l.thread_id = t.id AND l.author_id = rv.author_id ORDER BY l.created_at DESC, l.id DESC LIMIT 1)
  AND (
    SELECT v.verdict = 'changes_requested' AND NOT v.is_dismissed FROM reviews v
    WHERE v.thread_id = t.id AND v.author_id = rv.author_id AND v.verdict <> 'commented' ORDER BY v.created_at DESC, v.id DESC LIMIT 1
  )
  AND NOT EXISTS (SELECT 1 FROM review_requests rr WHERE rr.thread_id = t.id AND rr.person_id = rv.author_id AND rr.state = 'open')
  AND NOT EXISTS (SELECT 1 FROM gone_repos g WHERE g.repo_id = t.repo_id);

-- A reviewer's verdicts up to this time are dismissed, even those that have not arrived yet.
CREATE TABLE dismissals (
    thread_id  INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    person_id  INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    through_at INTEGER NOT NULL,
    PRIMARY KEY (thread_id, person_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX dismissals_person ON dismissals (person_id);

-- When a pull request that was a draft was last marked ready; none while that has not been announced.
ALTER TABLE former_drafts ADD COLUMN ready_at INTEGER;
INSERT OR IGNORE INTO former_drafts (thread_id) SELECT id FROM threads WHERE kind = 2 AND is_draft;
UPDATE former_drafts SET ready_at = (SELECT t.updated_at FROM threads t WHERE t.id = former_drafts.thread_id AND NOT t.is_draft);

-- When a pull request last joined a merge queue, and when it was last dropped from one.
CREATE TABLE merge_queue_entries (
    thread_id  INTEGER PRIMARY KEY REFERENCES threads ON DELETE CASCADE,
    queued_at  INTEGER,
    dropped_at INTEGER
) STRICT;

-- A comment's id on its forge; 0 for a local comment, and where the id is not known.
ALTER TABLE comments ADD COLUMN forge_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE announced_notes ADD COLUMN is_deleted INTEGER NOT NULL DEFAULT 0;
-- Whether an edit has taken the mention out of its text, and the date of the last edit that was looked at.
ALTER TABLE announced_mentions ADD COLUMN is_removed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE announced_mentions ADD COLUMN edited_at INTEGER;
-- The event's comment was deleted. It stays for the history.
ALTER TABLE events ADD COLUMN is_retracted INTEGER NOT NULL DEFAULT 0;

-- Where an issue was before it moved to another repository.
CREATE TABLE moved_issues (
    repo_id   INTEGER NOT NULL REFERENCES repos ON DELETE CASCADE,
    number    INTEGER NOT NULL,
    thread_id INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    PRIMARY KEY (repo_id, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX moved_issues_thread ON moved_issues (thread_id);

-- When a repository last had a deep catch-up, by the forge's clock, and how many requests for one are open.
ALTER TABLE synced_repos ADD COLUMN deep_at INTEGER;
ALTER TABLE synced_repos ADD COLUMN deep_requests INTEGER NOT NULL DEFAULT 1;
UPDATE synced_repos SET deep_at = caught_up_at;
-- The last catch-up that read no checks. A result up to then is no news.
ALTER TABLE synced_repos ADD COLUMN checks_news_at INTEGER;
UPDATE synced_repos SET checks_news_at = caught_up_at;

-- The webhook lacks events that Belfry now uses.
ALTER TABLE forge_hooks ADD COLUMN is_outdated INTEGER NOT NULL DEFAULT 0;
