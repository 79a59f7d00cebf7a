-- name: RaiseJob :execrows
UPDATE goqite SET priority = max(priority, CAST(@priority AS INTEGER)) WHERE queue = @queue AND body = @body;

-- name: DeleteJobs :exec
DELETE FROM goqite;
