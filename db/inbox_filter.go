package db

import (
	"cmp"
	"database/sql"
	"math"
	"slices"
	"strings"

	"belfry/app/filter"
	"belfry/app/model"
)

// The statements that read an inbox share these parts, which sqlc cannot
// express. lineSearch.complete gives their parameters, and puts the filter's terms in place of these marks.
const (
	pileTerms = "/* terms on the pile */"
	lineTerms = "/* terms on the line */"
)

// inPile joins the line l to its pile p.
const inPile = `(l.user_id, l.box, l.is_unread, l.is_saved, l.repo_id, l.kind, l.reasons, l.sole_actor_id, l.needs_row_check)
    = (p.user_id, p.box, p.is_unread, p.is_saved, p.repo_id, p.kind, p.reasons, p.sole_actor_id, p.needs_row_check)`

// pileIsInView has lists in place of ranges, so that SQLite can go straight to the piles of one repository.
const pileIsInView = `p.user_id = @user AND p.box IN (SELECT value FROM json_each(@boxes)) AND p.is_unread IN (@only_unread, 1) AND p.is_saved IN (@only_saved, 1)`

const mutesInForce = ` FROM mutes m WHERE m.user_id = @user AND (m.expires_at IS NULL OR m.expires_at > @now) AND `

const mutedRepos = `
    SELECT m.repo_id` + mutesInForce + `m.repo_id IS NOT NULL
    UNION ALL SELECT id FROM repos WHERE org_id IN (SELECT m.org_id` + mutesInForce + `m.org_id IS NOT NULL)`

// A sole_actor_id of -1 means several bots.
const actorIsMuted = `(p.sole_actor_id <> 0 AND (
    p.sole_actor_id IN (SELECT m.actor_id` + mutesInForce + `m.actor_id IS NOT NULL)
    OR EXISTS (SELECT 1` + mutesInForce + `m.is_bots) AND (p.sole_actor_id = -1 OR EXISTS (SELECT 1 FROM people WHERE id = p.sole_actor_id AND is_bot))
))`

// pileIsMuted reads the mutes once for all piles.
const pileIsMuted = `(p.repo_id IN (` + mutedRepos + `) OR ` + actorIsMuted + `)`

const firstLineIsReadable = `EXISTS (
    SELECT 1 FROM thread_readers tr
    WHERE tr.user_id = @user AND tr.thread_id = (SELECT l.thread_id FROM inbox_lines l WHERE ` + inPile + ` LIMIT 1)
)`

// withPiles names the piles that can hold a match. Usually all lines of a pile are muted
// or not, and readable or not, so its first line is checked for all. A pile is mixed if
// its lines must be checked one by one: when they have needs_row_check, or are in a private
// repository on a forge without a token, where access differs from thread to thread.
//
// Participating (32) and watching (64) match only as a line's strongest reason; see
// model.Reasons.Under.
const withPiles = `
WITH candidates AS MATERIALIZED (
    SELECT p.*, r.slug, r.full_name,
        p.needs_row_check OR NOT r.is_personal AND r.public_kinds & iif(p.kind < 8, p.kind, iif(p.kind = 8, 1, 2)) = 0
            AND coalesce(r.connection_id, 0) IN (SELECT id FROM connections WHERE token IS NULL) AS is_mixed,
        ` + pileIsMuted + ` AS is_muted
    FROM inbox_piles p CROSS JOIN repos r ON r.id = p.repo_id
    WHERE ` + pileIsInView + `
      AND (@reason = 0 OR p.reasons & @reason AND (@reason < 32 OR p.reasons & -p.reasons = @reason))
      AND (@after = 0 OR EXISTS (SELECT 1 FROM inbox_lines l WHERE ` + inPile + ` AND l.position > @after))
      AND (@repo = '' OR r.slug = @repo OR r.full_name = @repo COLLATE NOCASE) ` + pileTerms + `
),
piles AS MATERIALIZED (
    SELECT * FROM candidates p
    WHERE NOT (@only_unmuted AND is_muted) AND (NOT @only_muted OR is_muted OR needs_row_check) AND (is_mixed OR ` + firstLineIsReadable + `)
)`

const lineIsMuted = `(p.is_muted OR p.needs_row_check AND EXISTS (SELECT 1` + mutesInForce + `m.thread_id = l.thread_id))`

const pileLines = ` piles p CROSS JOIN inbox_lines l ON ` + inPile

// sievedLines stands in for pileLines.
const sievedLines = ` json_each(@sieved) s CROSS JOIN inbox_lines l ON l.thread_id = s.value AND l.user_id = @user CROSS JOIN piles p ON ` + inPile

// matchingLines follows FROM, and gives every line l that the view shows.
const matchingLines = linesOfView + ` AND ` + lineIsReadable

const lineIsReadable = `EXISTS (SELECT 1 FROM thread_readers tr WHERE tr.thread_id = l.thread_id AND tr.user_id = @user)`

// lineOfPileIsReadable leaves out the check where the pile's has settled it, which is enough for a count.
const lineOfPileIsReadable = `(NOT p.is_mixed OR ` + lineIsReadable + `)`

const linesOfView = pileLines + ` WHERE ` + lineIsInView

const lineIsInView = `l.position > @after AND l.position <= @through
  AND (NOT @only_muted OR ` + lineIsMuted + `) AND NOT (@only_unmuted AND ` + lineIsMuted + `)
  ` + lineTerms

// InboxView is the lines of someone's inbox that a filter picks at one moment.
type InboxView struct {
	model.InboxFilter
	UserID model.UserID
	Now    model.Time
}

// lineSearch is a view with its filter parsed, and with the way in which its lines are found.
type lineSearch struct {
	InboxView
	ofPile, ofLine []filter.Term
	repos          string // if set, the only repositories
	sieved         string // if set, the only threads that can match
}

// namedReasons are those of someone whom an event names. Only they can be told through a team.
var namedReasons = filter.Term{Key: filter.Reason, Values: model.Map([]model.Reason{
	model.ReasonReviewRequested, model.ReasonAssigned, model.ReasonAuthor, model.ReasonMentioned, model.ReasonTeamMention,
}, model.Reason.String)}

// search has the filter's terms, together with those that stand for the view's other fields.
func (v InboxView) search() lineSearch {
	s := lineSearch{InboxView: v}
	for _, term := range filter.Of(v.Query) {
		s = s.with(term)
	}
	for word := range strings.FieldsSeq(v.Search) {
		s = s.with(filter.Term{Values: []string{word}})
	}
	if v.Finished {
		s = s.with(filter.Term{Key: filter.Is, Values: []string{filter.Closed}})
	}
	return s
}

func (s lineSearch) with(term filter.Term) lineSearch {
	if isOfPile(term) {
		s.ofPile = append(slices.Clip(s.ofPile), term)
		return s
	}
	s.ofLine = append(slices.Clip(s.ofLine), term)
	if term.Key == filter.Team && !term.IsNegated {
		return s.with(namedReasons)
	}
	return s
}

// complete makes a statement pick the search's lines, and gives its arguments.
func (s lineSearch) complete(statement string, more ...any) (string, []any) {
	var terms filterSQL
	var onPile, onLine string
	if s.repos != "" {
		onPile, more = "AND p.repo_id IN (SELECT value FROM json_each(@repos))", append(more, sql.Named("repos", s.repos))
	}
	onPile += terms.all(s.ofPile)
	if s.sieved != "" {
		statement, more = strings.Replace(statement, pileLines, sievedLines, 1), append(more, sql.Named("sieved", s.sieved))
	}
	if len(s.ofLine) > 0 { // SQLite would turn an EXISTS into a join, and could then no longer stop at a line that is too old.
		onLine = "AND (SELECT 1 FROM threads t WHERE t.id = l.thread_id" + terms.all(s.ofLine) + ")"
	}
	statement = strings.ReplaceAll(strings.Replace(statement, pileTerms, onPile, 1), lineTerms, onLine)
	return statement, s.args(append(terms.args, more...))
}

func (v InboxView) args(more []any) []any {
	boxes := []model.Box{v.Box}
	if v.Box == "" || v.Box == model.BoxSaved {
		boxes = []model.Box{model.BoxInbox, model.BoxSnoozed, model.BoxDone}
	}
	return append([]any{
		sql.Named("user", v.UserID),
		sql.Named("now", v.Now),
		sql.Named("boxes", jsonArray(boxes)),
		sql.Named("only_saved", v.Box == model.BoxSaved),
		sql.Named("only_unread", v.Unread),
		sql.Named("reason", v.Reason),
		sql.Named("repo", v.Repo),
		sql.Named("only_muted", v.Muted),
		sql.Named("only_unmuted", v.Unmuted),
		sql.Named("after", v.After),
		sql.Named("through", cmp.Or(v.Through, math.MaxInt64)),
	}, more...)
}
