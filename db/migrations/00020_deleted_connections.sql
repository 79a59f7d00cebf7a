-- +goose Up

-- Every sync now applies the rule for leavers to every account that was made through a forge. One that nothing
-- admits, though it never left, belonged to a connection that was deleted, and must not be suspended for that.
DELETE FROM forge_accounts
WHERE left_at IS NULL AND NOT EXISTS (SELECT 1 FROM people p JOIN admissions a ON a.person_id = p.id WHERE p.user_id = forge_accounts.user_id);
