-- name: TeamNamesOf :many
SELECT DISTINCT t.name FROM people p JOIN team_members m ON m.person_id = p.id JOIN teams t ON t.id = m.team_id WHERE p.user_id = ? ORDER BY t.name;
