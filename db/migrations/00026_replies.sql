-- +goose Up

-- A reply that someone has sent to a forge, or tried to. It is kept for a week, so that it is not posted twice.
CREATE TABLE replies (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    thread_id   INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    user_id     INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    digest      BLOB NOT NULL, -- a keyed hash of the verdict and the text
    verdict     TEXT NOT NULL, -- empty for a comment
    head_sha    TEXT NOT NULL DEFAULT '',
    has_verdict INTEGER NOT NULL DEFAULT 0, -- the forge takes the verdict apart from the text, and has it

    is_in_doubt INTEGER NOT NULL DEFAULT 0, -- a write has been sent, and no answer says what became of it
    newest_note INTEGER NOT NULL DEFAULT 0, -- the forge's id of the last note like it from before that write
    resumes_at  INTEGER, -- until then the forge may still be working on that write

    sent_at     INTEGER, -- when the forge was known to have all of it
    forge_id    INTEGER NOT NULL DEFAULT 0,
    url         TEXT NOT NULL DEFAULT '',
    updated_at  INTEGER NOT NULL
) STRICT;
CREATE INDEX replies_thread ON replies (thread_id, user_id);
CREATE INDEX replies_user ON replies (user_id);
CREATE INDEX replies_age ON replies (updated_at);

-- The forge asked for the wait until resumes_at. After an outage only polls wait, and a person may try at once.
ALTER TABLE forge_tokens ADD COLUMN is_rate_limited INTEGER NOT NULL DEFAULT 0;
