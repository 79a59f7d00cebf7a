package db

import (
	"context"
	"database/sql"
	"strconv"
	"strings"

	"belfry/app/filter"
	"belfry/app/model"
	"belfry/app/rules"
)

// The team's events are dated as they are stored, so nothing before an old one is recent. An own token's may be dated earlier.
const selectPreviewFloor = `
SELECT id, created_at FROM events
WHERE id > 0 AND (created_at < @since AND owner_user_id IS NULL OR id <= (SELECT max(id) FROM events) - @size)
ORDER BY id DESC LIMIT 1`

// PreviewFloor is the newest event that a preview need not look at: it is older than since, or size others have followed it.
func (q *Queries) PreviewFloor(ctx context.Context, since model.Time, size int) (id model.EventID, at model.Time, err error) {
	err = q.db.QueryRowContext(ctx, selectPreviewFloor, sql.Named("since", since), sql.Named("size", size)).Scan(&id, &at)
	if Missing(err) {
		return 0, 0, nil
	}
	return id, at, err
}

const (
	repoTerms  = "/* terms on the repository */"
	eventTerms = "/* terms on the event and its thread */"
)

// The costly questions come last, so that they are asked only of what matches. The plus signs keep SQLite from using an index, which would need a sort.
const selectPastEvents = `
SELECT e.id, e.thread_id, e.kind, e.actor_id, e.details, e.omissions, e.is_echo, e.created_at,
    coalesce(n.reason, 0), coalesce(n.is_addressed, 0), coalesce(n.team, '')
FROM events e
CROSS JOIN threads t ON t.id = e.thread_id
LEFT JOIN notifications n ON n.thread_id = e.thread_id AND n.user_id = @user AND n.event_id = e.id
WHERE e.id > @after AND e.created_at >= @since
  AND +t.repo_id IN (
    SELECT r.id FROM repos r WHERE r.id > 0 ` + repoTerms + `
      AND EXISTS (SELECT 1 FROM repo_permissions rp WHERE rp.repo_id = r.id AND rp.user_id = @user AND rp.permission > 0)
  )
  ` + eventTerms + `
  AND (n.event_id IS NOT NULL OR @with_followable AND e.kind IN (SELECT value FROM json_each(@followable))
    AND e.owner_user_id IS NULL AND NOT e.is_echo AND NOT e.is_retracted AND NOT (t.kind = @release AND t.is_draft)
    AND coalesce(e.actor_id, 0) NOT IN (SELECT id FROM people WHERE user_id = @user)
    AND t.id NOT IN (SELECT thread_id FROM unsubscribes WHERE user_id = @user))
  AND EXISTS (
    SELECT 1 FROM thread_readers tr WHERE tr.thread_id = t.id AND tr.user_id = coalesce(n.user_id, @user)
      AND (NOT e.is_internal OR e.owner_user_id IS NOT NULL OR EXISTS (SELECT 1 FROM thread_confidants tc WHERE tc.thread_id = t.id AND tc.user_id = @user))
  )
ORDER BY e.id DESC LIMIT @size`

// PastView picks the recent events that a filter may match for someone. It can pick too many, but never too few.
type PastView struct {
	UserID model.UserID
	Terms  filter.Filter
	After  model.EventID
	Since  model.Time
	// WithFollowable adds, to the events that notified them, those that a follow rule could have brought.
	WithFollowable bool
	// LacksPaths picks only events of pull requests without current paths. If it is not set, terms
	// about paths go by the stored ones, and leave out the pull requests that have none.
	LacksPaths bool
}

// PastEvent is an event whose thread and actor have only their ids. The reason is zero if the person was not notified.
type PastEvent struct {
	model.Notification
	Omissions model.Omissions
}

// PastEvents lists the newest events of a view, newest first. The person may read them all.
func (q *Queries) PastEvents(ctx context.Context, view PastView, size int) ([]PastEvent, error) {
	var followable []model.EventKind
	for _, kind := range model.EventKinds {
		if rules.ReachesFollowers(model.Event{Kind: kind}) {
			followable = append(followable, kind)
		}
	}
	statement, args := view.complete(selectPastEvents)
	args = append(args,
		sql.Named("user", view.UserID), sql.Named("after", int64(view.After)), sql.Named("since", view.Since), sql.Named("size", size),
		sql.Named("with_followable", view.WithFollowable), sql.Named("followable", jsonArray(followable)), sql.Named("release", model.Release),
	)
	return collect(ctx, q, statement, args, func(rows *sql.Rows, p *PastEvent) error {
		e := &p.Event
		p.UserID = view.UserID
		return rows.Scan(&e.ID, &e.Thread.ID, &e.Kind, &e.Actor.ID, &e.Details, &p.Omissions, &e.IsEcho, &e.CreatedAt, &p.Reason, &p.IsAddressed, &p.Team)
	})
}

var isForgePull = "(t.kind = " + strconv.Itoa(int(model.Pull)) + " AND +t.repo_id IN (SELECT id FROM repos WHERE connection_id IS NOT NULL))"

func (v PastView) complete(statement string) (string, []any) {
	var s filterSQL
	var ofRepo, ofEvent, ofGlobs string
	for _, term := range v.Terms {
		switch {
		case term.Key == filter.Repo || term.Key == filter.Org || term.Key == filter.Forge:
			ofRepo += s.all([]filter.Term{term})
		case term.Key == filter.Path && v.LacksPaths:
		case term.Key == filter.Path || term.Key == filter.Base: // These call Go, so they come last.
			ofGlobs += " AND " + conditionOf(term, s.eventHas)
		default:
			ofEvent += " AND " + conditionOf(term, s.eventHas)
		}
	}
	if v.LacksPaths {
		ofEvent += " AND " + isForgePull + " AND NOT " + hasCurrentPaths
	} else if v.Terms.Uses(filter.Path) {
		ofEvent += " AND (NOT " + isForgePull + " OR EXISTS (" + storedPaths + "))"
	}
	return strings.NewReplacer(repoTerms, ofRepo, eventTerms, ofEvent+ofGlobs).Replace(statement), s.args
}

// eventHas is has for the event e, its thread t and its notification n, which may be missing.
func (s *filterSQL) eventHas(key filter.Key, value string) string {
	switch kind, isKind := filter.ThreadKinds[value]; {
	case key == filter.Is && isKind:
		return "t.kind = " + strconv.Itoa(int(kind))
	case key == filter.Is && value == filter.Bot:
		return byBot
	case key == filter.Is && value == filter.Unread:
		return "1"
	case key == filter.Actor:
		return "coalesce(e.actor_id, 0) IN (" + s.people(value) + ")"
	case key == filter.Event:
		return "e.kind = " + s.arg(value)
	case key == filter.Reason:
		return "coalesce(n.reason, " + strconv.Itoa(int(model.ReasonWatching)) + ") = " + strconv.Itoa(int(filter.ReasonNamed(value)))
	case key == filter.Team:
		return `(coalesce(n.team, '') <> '' AND ` + s.arg(value) + ` IN (lower(n.team),
            (SELECT lower(substr(r.full_name, 1, instr(r.full_name, '/')) || n.team) FROM repos r WHERE r.id = t.repo_id)))`
	default:
		return s.has(key, value)
	}
}
