-- name: RaiseJob :execrows
UPDATE goqite SET priority = max(priority, CAST(@priority AS INTEGER)) WHERE queue = @queue AND body = @body;

-- name: DeleteJobs :exec
DELETE FROM goqite;

-- name: InitSetting :one
-- InitSetting returns the value that was stored first.
INSERT INTO settings (name, value) VALUES (?, ?)
ON CONFLICT (name) DO UPDATE SET value = settings.value RETURNING value;
