-- name: SetHookTriggers :exec
UPDATE forge_hooks SET triggers = ?, unavailable = ?, is_on_repos = ? WHERE org_id = ?;

-- name: SetRefusedTriggers :exec
UPDATE forge_hooks SET refused = ? WHERE org_id = ?;

-- name: OrgHooks :many
SELECT o.id, o.name, CAST(coalesce(h.fault, '') AS TEXT) AS fault, CAST(coalesce(h.triggers, '') AS TEXT) AS triggers,
    CAST(coalesce(h.unavailable, '') AS TEXT) AS unavailable, CAST(coalesce(h.refused, '') AS TEXT) AS refused,
    CAST(coalesce(h.is_on_repos, 0) AS BOOLEAN) AS is_on_repos
FROM orgs o LEFT JOIN forge_hooks h ON h.org_id = o.id WHERE o.connection_id = ? AND NOT o.is_personal ORDER BY o.name;

-- name: RelayEvents :many
-- A listener comes and goes, and is no reason to change the forge's webhook.
SELECT w.events, w.awaited_slug, CAST(coalesce(r.slug, '') AS TEXT) AS repo_slug, CAST(coalesce(r.full_name, '') AS TEXT) AS repo_name,
    CAST(coalesce(o.slug, '') AS TEXT) AS org_slug, CAST(coalesce(o.name, '') AS TEXT) AS org_name
FROM webhooks w LEFT JOIN repos r ON r.id = w.repo_id LEFT JOIN orgs o ON o.id = w.org_id
WHERE w.connection_id = ? AND w.format = 'forge' AND NOT w.is_deleted
    AND w.listener_machine = '';
