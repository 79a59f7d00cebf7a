-- name: ThreadAtForgePage :one
SELECT id FROM threads
WHERE repo_id = @repo_id AND kind = @kind AND instr(lower(forge_url) || '/', CAST(@page AS TEXT)) > 0
ORDER BY id DESC LIMIT 1;
