-- +goose Up
-- Who may read what is said here and nowhere else. Each view pairs everything with everyone,
-- so a query must bring at least one of the two ids.
--
-- A thread's own people are its reviewers, assignees, author and commenters: reasons 39.

-- Who may read a confidential thread or an internal note.
CREATE VIEW thread_confidants AS
SELECT t.id AS thread_id, u.id AS user_id
FROM threads t JOIN repos r ON r.id = t.repo_id JOIN users u ON u.suspended_at IS NULL
WHERE u.is_admin OR EXISTS (
    SELECT 1 FROM people p JOIN participants pa ON pa.person_id = p.id AND pa.thread_id = t.id
    WHERE p.user_id = u.id AND p.connection_id IS r.connection_id AND pa.reasons & 39 AND (
        EXISTS (SELECT 1 FROM connections c WHERE c.id = r.connection_id AND c.token IS NULL)
        OR EXISTS (SELECT 1 FROM grants g WHERE g.repo_id = r.id AND g.person_id = p.id AND g.has_confidential)
    )
);

CREATE VIEW thread_readers AS
SELECT t.id AS thread_id, u.id AS user_id
FROM threads t JOIN repos r ON r.id = t.repo_id JOIN users u ON u.suspended_at IS NULL
WHERE CASE
    WHEN u.is_admin THEN 1
    WHEN t.is_confidential THEN EXISTS (SELECT 1 FROM thread_confidants tc WHERE tc.thread_id = t.id AND tc.user_id = u.id)
    WHEN r.connection_id IS NULL AND r.public_kinds & t.kind THEN 1
    ELSE EXISTS (
        SELECT 1 FROM people p
        WHERE p.user_id = u.id AND p.connection_id IS r.connection_id AND CASE
            WHEN r.public_kinds & t.kind THEN 1
            WHEN EXISTS (SELECT 1 FROM connections c WHERE c.id = r.connection_id AND c.token IS NULL)
                THEN EXISTS (SELECT 1 FROM participants pa WHERE pa.thread_id = t.id AND pa.person_id = p.id AND pa.reasons & 39)
            ELSE EXISTS (SELECT 1 FROM grants g WHERE g.repo_id = r.id AND g.person_id = p.id AND g.kinds & t.kind)
                OR EXISTS (SELECT 1 FROM org_admins oa WHERE oa.org_id = r.org_id AND oa.person_id = p.id)
        END
    )
END;

-- What each account may do in each repository; a permission of 0 is nothing.
CREATE VIEW repo_permissions AS
SELECT r.id AS repo_id, u.id AS user_id, CAST(CASE WHEN u.is_admin THEN 3 ELSE coalesce((
    SELECT max(CASE
        WHEN EXISTS (SELECT 1 FROM connections c WHERE c.id = r.connection_id AND c.token IS NULL)
            THEN r.public_kinds <> 0 OR EXISTS (
                SELECT 1 FROM participants pa CROSS JOIN threads t ON t.id = pa.thread_id
                WHERE pa.person_id = p.id AND pa.reasons & 39 AND t.repo_id = r.id
            )
        WHEN EXISTS (SELECT 1 FROM org_admins oa WHERE oa.org_id = r.org_id AND oa.person_id = p.id) THEN 3
        ELSE coalesce((SELECT g.permission FROM grants g WHERE g.repo_id = r.id AND g.person_id = p.id), r.public_kinds <> 0)
    END)
    FROM people p WHERE p.user_id = u.id AND p.connection_id IS r.connection_id
), 0) END AS INTEGER) AS permission
FROM repos r JOIN users u ON u.suspended_at IS NULL;

CREATE VIEW org_administrators AS
SELECT o.id AS org_id, u.id AS user_id
FROM orgs o JOIN users u ON u.suspended_at IS NULL
WHERE u.is_admin OR EXISTS (
    SELECT 1 FROM people p JOIN org_admins oa ON oa.person_id = p.id WHERE p.user_id = u.id AND oa.org_id = o.id
);
