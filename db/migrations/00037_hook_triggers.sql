-- +goose Up
-- The lists are model.Triggers. A webhook with no triggers has yet to be read.
ALTER TABLE forge_hooks ADD COLUMN triggers TEXT NOT NULL DEFAULT '';
ALTER TABLE forge_hooks ADD COLUMN unavailable TEXT NOT NULL DEFAULT ''; -- that this kind of webhook does not offer
ALTER TABLE forge_hooks ADD COLUMN refused TEXT NOT NULL DEFAULT '';     -- that the forge was asked for and did not take
ALTER TABLE forge_hooks ADD COLUMN is_on_repos INTEGER NOT NULL DEFAULT 0;

ALTER TABLE github_apps ADD COLUMN triggers TEXT NOT NULL DEFAULT '';
