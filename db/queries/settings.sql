-- name: InitSetting :one
-- InitSetting returns the value that was stored first.
INSERT INTO settings (name, value) VALUES (?, ?)
ON CONFLICT (name) DO UPDATE SET value = settings.value RETURNING value;

-- name: SetSetting :exec
INSERT INTO settings (name, value) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value;

-- name: SettingValue :one
SELECT value FROM settings WHERE name = ?;

-- name: DeleteSetting :exec
DELETE FROM settings WHERE name = ?;
