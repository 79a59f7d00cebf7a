-- +goose Up
-- Whom the event concerned but did not notify, and why: model.Omissions. Empty if that was not recorded.
ALTER TABLE events ADD COLUMN omissions TEXT NOT NULL DEFAULT '';
