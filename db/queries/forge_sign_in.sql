-- name: OAuthApp :one
SELECT * FROM oauth_apps WHERE connection_id = ?;

-- name: SetOAuthApp :exec
INSERT INTO oauth_apps (connection_id, client_id, client_secret) VALUES (?, ?, ?)
ON CONFLICT (connection_id) DO UPDATE SET client_id = excluded.client_id, client_secret = excluded.client_secret;

-- name: DeleteOAuthApp :exec
DELETE FROM oauth_apps WHERE connection_id = ?;

-- name: AdmittedOrgs :many
SELECT * FROM admitted_orgs WHERE connection_id = ? ORDER BY name;

-- name: AdmitOrg :exec
INSERT OR REPLACE INTO admitted_orgs (connection_id, name, forge_id) VALUES (?, ?, ?);

-- name: DeleteAdmittedOrg :exec
DELETE FROM admitted_orgs WHERE connection_id = ? AND name = ?;

-- name: SignInConnections :many
SELECT c.* FROM connections c JOIN oauth_apps a ON a.connection_id = c.id
WHERE EXISTS (SELECT 1 FROM admitted_orgs o WHERE o.connection_id = c.id) ORDER BY c.name;

-- name: ForgeAccountsOf :many
SELECT sqlc.embed(c), CAST(coalesce(p.id, 0) AS INTEGER) AS person, CAST(coalesce(p.login, '') AS TEXT) AS login
FROM connections c LEFT JOIN people p ON p.connection_id = c.id AND p.user_id = ? WHERE NOT c.is_deleted ORDER BY c.name, p.id;

-- name: AdmitSignedIn :exec
INSERT INTO admissions (person_id, signed_in_at) VALUES (?, ?)
ON CONFLICT (person_id) DO UPDATE SET signed_in_at = excluded.signed_in_at;

-- name: Admit :exec
INSERT INTO admissions (person_id) VALUES (?) ON CONFLICT DO NOTHING;

-- name: Admissions :many
SELECT a.person_id FROM people p JOIN admissions a ON a.person_id = p.id WHERE p.connection_id = ?;

-- name: EndAdmission :exec
DELETE FROM admissions WHERE person_id = @person_id AND (signed_in_at IS NULL OR signed_in_at < @read_at);

-- name: IsAdmitted :one
SELECT CAST(EXISTS (SELECT 1 FROM people p JOIN admissions a ON a.person_id = p.id WHERE p.user_id = ?) AS BOOLEAN);

-- name: AddForgeAccount :exec
INSERT INTO forge_accounts (user_id) VALUES (?);

-- name: ForgeAccount :one
SELECT sqlc.embed(u), f.left_at FROM forge_accounts f JOIN users u ON u.id = f.user_id WHERE f.user_id = ?;

-- name: SetLeft :exec
UPDATE forge_accounts SET left_at = ? WHERE user_id = ?;

-- name: UnlinkedAdmittedPerson :one
SELECT p.* FROM people p JOIN admissions a ON a.person_id = p.id WHERE p.id = ? AND p.user_id IS NULL;

-- name: WebhooksMadeBy :many
SELECT * FROM webhooks WHERE creator_user_id = ? ORDER BY id;

-- name: UnadmittedForgeAccounts :many
SELECT u.* FROM forge_accounts f JOIN users u ON u.id = f.user_id
WHERE u.suspended_at IS NULL AND NOT EXISTS (SELECT 1 FROM people p JOIN admissions a ON a.person_id = p.id WHERE p.user_id = u.id);

-- name: ReleaseForgeAccounts :exec
-- ReleaseForgeAccounts takes out of the rule for leavers the accounts that only this connection admits, or could admit again.
DELETE FROM forge_accounts WHERE forge_accounts.user_id IN (
    SELECT p.user_id FROM people p WHERE p.connection_id = @connection_id
    AND (EXISTS (SELECT 1 FROM admissions a WHERE a.person_id = p.id)
        OR NOT EXISTS (SELECT 1 FROM people o WHERE o.user_id = p.user_id AND o.connection_id <> p.connection_id))
    AND NOT EXISTS (SELECT 1 FROM people o JOIN admissions a ON a.person_id = o.id WHERE o.user_id = p.user_id AND o.connection_id <> p.connection_id)
);

-- name: IdentityLink :one
SELECT p.forge_id, p.login AS forge_login, sqlc.embed(c), sqlc.embed(u),
    CAST(NOT EXISTS (SELECT 1 FROM passwords w WHERE w.user_id = u.id)
        AND NOT EXISTS (SELECT 1 FROM people o JOIN oauth_apps a ON a.connection_id = o.connection_id WHERE o.user_id = u.id AND o.id <> p.id)
        AND EXISTS (SELECT 1 FROM oauth_apps a WHERE a.connection_id = c.id) AS BOOLEAN) AS is_only_way_in,
    CAST(EXISTS (SELECT 1 FROM forge_accounts f WHERE f.user_id = u.id)
        AND NOT EXISTS (SELECT 1 FROM people o JOIN admissions a ON a.person_id = o.id WHERE o.user_id = u.id AND o.id <> p.id) AS BOOLEAN) AS is_only_admission
FROM people p JOIN connections c ON c.id = p.connection_id JOIN users u ON u.id = p.user_id WHERE p.id = ?;
