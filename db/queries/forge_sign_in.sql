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
FROM connections c LEFT JOIN people p ON p.connection_id = c.id AND p.user_id = ? ORDER BY c.name, p.id;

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
