package db

import (
	"cmp"
	"math"
	"strings"
	"unicode"

	"belfry/app/model"
)

// The statements that read an inbox share these parts, which sqlc cannot
// express, and the arguments that InboxView.args gives:
//
//	?1 user  ?2 now  ?3 box  ?4 only saved  ?5 only unread  ?6 reason  ?7 repository
//	?8 only muted  ?9 only unmuted  ?10 only finished  ?11 patterns  ?12 after  ?13 through

// inPile joins the line l to its pile p.
const inPile = `(l.user_id, l.box, l.is_unread, l.is_saved, l.repo_id, l.kind, l.reasons, l.sole_actor_id, l.needs_row_check)
    = (p.user_id, p.box, p.is_unread, p.is_saved, p.repo_id, p.kind, p.reasons, p.sole_actor_id, p.needs_row_check)`

const muteInForce = `SELECT 1 FROM mutes m WHERE m.user_id = ?1 AND (m.expires_at IS NULL OR m.expires_at > ?2) AND `

// withPiles names the piles that can hold a match. A pile is mixed if its lines
// may differ in mutes or access. Without a forge's token, access to a private
// repository goes by thread; any other pile is as readable as its first line.
const withPiles = `
WITH words AS MATERIALIZED (SELECT value AS pattern FROM json_each(?11)),
candidates AS MATERIALIZED (
    SELECT p.*, r.slug, r.full_name,
        p.needs_row_check OR r.public_kinds & p.kind = 0
            AND EXISTS (SELECT 1 FROM connections c WHERE c.id = r.connection_id AND c.token IS NULL) AS is_mixed,
        EXISTS (` + muteInForce + `m.repo_id = r.id) OR EXISTS (` + muteInForce + `m.org_id = r.org_id) OR p.sole_actor_id <> 0 AND (
            EXISTS (` + muteInForce + `m.actor_id = p.sole_actor_id)
            OR (p.sole_actor_id = -1 OR EXISTS (SELECT 1 FROM people WHERE id = p.sole_actor_id AND is_bot)) AND EXISTS (` + muteInForce + `m.is_bots)
        ) AS is_muted
    FROM inbox_piles p CROSS JOIN repos r ON r.id = p.repo_id
    WHERE p.user_id = ?1 AND p.box IN (SELECT value FROM json_each(?3)) AND p.is_saved >= ?4 AND p.is_unread >= ?5
      AND (?6 = 0 OR p.reasons & ?6 AND (?6 < 32 OR p.reasons & -p.reasons = ?6))
      AND (?7 = '' OR r.slug = ?7 OR r.full_name = ?7 COLLATE NOCASE)
),
piles AS MATERIALIZED (
    SELECT * FROM candidates p
    WHERE NOT (?9 AND is_muted) AND (NOT ?8 OR is_muted OR needs_row_check) AND (is_mixed OR EXISTS (
        SELECT 1 FROM thread_readers tr
        WHERE tr.user_id = ?1 AND tr.thread_id = (SELECT l.thread_id FROM inbox_lines l WHERE ` + inPile + ` LIMIT 1)
    ))
)`

const lineIsMuted = `(p.is_muted OR p.needs_row_check AND EXISTS (` + muteInForce + `m.thread_id = l.thread_id))`

// matchingLines follows FROM, and gives every line l that the view shows.
const matchingLines = ` piles p CROSS JOIN inbox_lines l ON ` + inPile + `
WHERE l.position > ?12 AND l.position <= ?13
  AND (NOT ?8 OR ` + lineIsMuted + `) AND NOT (?9 AND ` + lineIsMuted + `)
  AND (NOT ?10 AND ?11 = '[]' OR EXISTS (
      SELECT 1 FROM threads t WHERE t.id = l.thread_id AND (NOT ?10 OR t.state IN ('merged', 'closed'))
        AND NOT EXISTS (SELECT 1 FROM words WHERE t.ref || ' ' || t.title NOT GLOB pattern)
  ))
  AND EXISTS (SELECT 1 FROM thread_readers tr WHERE tr.thread_id = l.thread_id AND tr.user_id = ?1)`

// InboxView is the lines of someone's inbox that a filter picks at one moment.
type InboxView struct {
	model.InboxFilter
	UserID model.UserID
	Now    model.Time
}

func (v InboxView) args(more ...any) []any {
	boxes := []model.Box{v.Box}
	if v.Box == "" || v.Box == model.BoxSaved {
		boxes = []model.Box{model.BoxInbox, model.BoxSnoozed, model.BoxDone}
	}
	var patterns []string
	for word := range strings.FieldsSeq(v.Search) {
		patterns = append(patterns, containing(word))
	}
	return append([]any{
		v.UserID, v.Now, jsonArray(boxes), v.Box == model.BoxSaved, v.Unread, v.Reason, v.Repo,
		v.Muted, v.Unmuted, v.Finished, jsonArray(patterns), v.After, cmp.Or(v.Through, math.MaxInt64),
	}, more...)
}

// containing is a GLOB pattern for text that holds word in any letter case.
// LIKE would know the cases of ASCII only.
func containing(word string) string {
	var pattern strings.Builder
	for _, r := range word {
		forms := string(r)
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			forms += string(other)
		}
		if forms != string(r) || strings.ContainsRune("*?[", r) {
			forms = "[" + forms + "]"
		}
		pattern.WriteString(forms)
	}
	return "*" + pattern.String() + "*"
}
