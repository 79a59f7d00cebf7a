package db

import (
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"belfry/app/filter"
	"belfry/app/model"
)

// filterSQL turns the terms of a filter into conditions on a line of the inbox. They may use the line l, its
// pile p, its repository r, its thread t, and the reader's id in @user. No condition is ever NULL, so each can
// be negated. What was typed is only ever in args. Package filter has the same meanings for one subject in memory.
type filterSQL struct{ args []any }

func (s *filterSQL) arg(value string) string {
	name := "term" + strconv.Itoa(len(s.args))
	s.args = append(s.args, sql.Named(name, value))
	return "@" + name
}

// isOfPile tells whether a term has the same answer for all lines of a pile. Its condition then uses only p and r.
func isOfPile(term filter.Term) bool {
	switch term.Key {
	case filter.Repo, filter.Org, filter.Forge, filter.Reason:
		return true
	case filter.Is:
		return !slices.ContainsFunc(term.Values, func(value string) bool { return value != filter.Unread && filter.ThreadKinds[value] == 0 })
	default:
		return false
	}
}

// all is the conditions of the terms, each after an AND.
func (s *filterSQL) all(terms []filter.Term) string {
	var conditions strings.Builder
	for _, term := range terms {
		conditions.WriteString(" AND " + conditionOf(term, s.has))
	}
	return conditions.String()
}

const storedPaths = `SELECT 1 FROM changed_paths cp WHERE cp.thread_id = t.id`

const hasCurrentPaths = `EXISTS (` + storedPaths + ` AND cp.head_sha = t.head_sha AND cp.base_branch = t.base_branch)`

// conditionOf joins the conditions that has gives for a term's values.
func conditionOf(term filter.Term, has func(filter.Key, string) string) string {
	condition := strings.Join(model.Map(term.Values, func(value string) string { return has(term.Key, value) }), " OR ")
	switch {
	case term.IsNegated:
		return "NOT (" + condition + ")"
	case term.Key == filter.Path: // A path that is not listed may match.
		return "(" + condition + " OR EXISTS (" + storedPaths + " AND cp.is_cut))"
	default:
		return "(" + condition + ")"
	}
}

const shownEvent = `SELECT 1 FROM events e WHERE e.id = l.shown_event_id AND `

func (s *filterSQL) has(key filter.Key, value string) string {
	switch key {
	case filter.Is:
		return is(value)
	case filter.Repo, filter.Org:
		return s.globMatches(value, "lower(r.full_name || char(10) || r.slug)")
	case filter.Forge:
		return fmt.Sprintf(`iif(r.connection_id IS NULL, %[1]s = '%[2]s',
            EXISTS (SELECT 1 FROM connections c WHERE c.id = r.connection_id AND %[1]s IN (lower(c.name), c.kind)))`, s.arg(value), filter.LocalForge)
	case filter.Author:
		return "coalesce(t.author_id, 0) IN (" + s.people(value) + ")"
	case filter.Actor:
		return "EXISTS (" + shownEvent + "coalesce(e.actor_id, 0) IN (" + s.people(value) + "))"
	case filter.Label:
		return "(t.labels LIKE " + s.arg(mayContain(value)) + " AND char(10) || t.labels || char(10) GLOB " + s.arg("*\n"+inAnyCase(value)+"\n*") + ")"
	case filter.Path:
		return "EXISTS (" + storedPaths + " AND " + s.globMatches(value, "cp.names") + ")"
	case filter.Base:
		return s.globMatches(value, "t.base_branch")
	case filter.Reason:
		return under(filter.ReasonNamed(value))
	case filter.Event:
		return "EXISTS (" + shownEvent + "e.kind = " + s.arg(value) + ")"
	case filter.Team:
		return `EXISTS (SELECT 1 FROM notifications n WHERE n.thread_id = l.thread_id AND n.user_id = @user AND n.team <> ''
            AND ` + s.arg(value) + ` IN (lower(n.team), lower(substr(p.full_name, 1, instr(p.full_name, '/')) || n.team)))`
	default:
		return s.hasWord(value)
	}
}

// hasWord leaves GLOB only what LIKE can neither rule out nor confirm.
func (s *filterSQL) hasWord(word string) string {
	firstWord, _, _ := strings.Cut(word, " ")
	has := "t.ref || ' ' || t.title || ' ' GLOB " + s.arg(containing(word))
	if !filter.IsThreadNumber(word) && !strings.ContainsAny(word, "%_") {
		has = "t.title LIKE " + s.arg("%"+word+"%") + " OR " + has
	}
	ref := "t.ref"
	if strings.ContainsFunc(firstWord, unicode.IsLetter) { // The ref of an issue or a pull request is its number.
		ref = "t.kind > 2 AND t.ref"
	}
	return fmt.Sprintf("((t.title LIKE %[1]s OR %[2]s LIKE %[1]s) AND (%[3]s))", s.arg(mayContain(firstWord)), ref, has)
}

// byBot is filter.ByBot for the event e.
var byBot = `(EXISTS (SELECT 1 FROM people a WHERE a.id = e.actor_id AND a.is_bot)
    OR e.kind IN (SELECT value FROM json_each('` + jsonArray(filter.RoutineEvents) + `')) AND EXISTS (SELECT 1 FROM people a WHERE a.id = t.author_id AND a.is_bot))`

// A line is a bot's only if all on it that is unread or addressed is too, so that a bot's comment hides nothing that a person did.
var lineIsByBot = `(EXISTS (` + shownEvent + byBot + `) AND NOT EXISTS (
    SELECT 1 FROM notifications n CROSS JOIN events e ON e.id = n.event_id
    WHERE n.thread_id = l.thread_id AND n.user_id = @user AND (NOT n.is_read OR n.is_addressed) AND NOT ` + byBot + `
))`

// FactsRow asks the same.
const threadIsFailing = `(t.state = 'open' AND EXISTS (SELECT 1 FROM announced_checks ac WHERE ac.thread_id = t.id AND ac.sha = t.head_sha)
    OR EXISTS (SELECT 1 FROM red_branches rb WHERE rb.thread_id = t.id))`

var stateConditions = map[string]string{
	filter.Draft:   "t.is_draft",
	filter.Open:    "t.state = 'open'",
	filter.Closed:  "t.state IN ('closed', 'merged')",
	filter.Merged:  "t.state = 'merged'",
	filter.Bot:     lineIsByBot,
	filter.Failing: threadIsFailing,
	filter.Unread:  "p.is_unread",
}

func is(value string) string {
	if kind, isKind := filter.ThreadKinds[value]; isKind {
		return "p.kind = " + strconv.Itoa(int(kind))
	}
	return stateConditions[value]
}

// under is model.Reasons.Under.
func under(reason model.Reason) string {
	if reason < model.ReasonParticipating {
		return fmt.Sprintf("p.reasons & %d <> 0", int(reason))
	}
	return fmt.Sprintf("p.reasons & -p.reasons = %d", int(reason))
}

func (s *filterSQL) people(login string) string {
	if login == filter.Me {
		return "SELECT id FROM people WHERE user_id = @user"
	}
	return "SELECT id FROM people WHERE login IN (" + s.arg(login) + ", " + s.arg(login+filter.BotSuffix) + ")"
}

// globMatches calls Go only for the names that may match, since each call is slow.
func (s *filterSQL) globMatches(glob, names string) string {
	return fmt.Sprintf("(instr(%[1]s, %[2]s) AND glob_matches(%[3]s, %[1]s))", names, s.arg(filter.LiteralOf(glob)), s.arg(glob))
}

// containing is a GLOB pattern for text that holds word. A thread's number must end there, so that #1 does not find #10.
func containing(word string) string {
	if filter.IsThreadNumber(word) {
		return "*" + word + "[^0-9]*"
	}
	return "*" + inAnyCase(word) + "*"
}

// mayContain is a LIKE pattern that every text with the word fits. It is tried before GLOB, which is ten times slower.
// LIKE knows the cases of ASCII only, so a letter that has a form beyond that, as K and S have, stands for any.
func mayContain(word string) string {
	return "%" + strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || strings.ContainsRune("%KkSs", r) {
			return '_'
		}
		return r
	}, word) + "%"
}

// inAnyCase is a GLOB pattern for a text in any letter case.
func inAnyCase(text string) string {
	var pattern strings.Builder
	for _, r := range text {
		forms := string(r)
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			forms += string(other)
		}
		if forms != string(r) || strings.ContainsRune("*?[", r) {
			forms = "[" + forms + "]"
		}
		pattern.WriteString(forms)
	}
	return pattern.String()
}
