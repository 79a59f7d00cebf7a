-- +goose Up
-- A repository's page lists and counts its threads from this alone.
CREATE INDEX threads_listed ON threads (repo_id, id, kind, state);
