-- +goose Up
-- Who has lately had Belfry mail a link. A row goes when it is an hour old and another comes.
CREATE TABLE link_requests (
    subject    BLOB NOT NULL, -- a hash, since a stranger may have typed anything
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX link_requests_subject ON link_requests (subject);
CREATE INDEX link_requests_age ON link_requests (created_at);

-- A pasted address finds its repository.
CREATE INDEX repos_forge_url ON repos (forge_url COLLATE NOCASE);
CREATE INDEX repos_full_name ON repos (full_name COLLATE NOCASE);
