//go:build bench

package bench

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// Large data is made by doing a little through the API, and copying the rows that Belfry wrote for it.
// Columns are found by their names, so a migration seldom needs a change here.

// series begins a statement that has the numbers i from 1 to count in the table series.
func series(count int) string {
	return fmt.Sprintf("WITH RECURSIVE series(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM series WHERE i < %d) ", count)
}

func (d database) columns(table string) []string {
	return strings.Fields(d.text("SELECT group_concat(name, ' ') FROM pragma_table_info(?)", table))
}

// copyRows inserts copies of the rows that meet a condition. For each column, change gives
// the value in copy i as an expression on the original's columns, or "" to keep it.
func (d database) copyRows(table, condition string, copies int, change func(column string) string) {
	d.t.Helper()
	columns := d.columns(table)
	values := make([]string, len(columns))
	for i, column := range columns {
		values[i] = cmp.Or(change(column), column)
	}
	d.do("CREATE TEMP TABLE originals AS SELECT * FROM " + table + " WHERE " + condition)
	d.do(series(copies) + "INSERT INTO " + table + " SELECT " + strings.Join(values, ", ") + " FROM series CROSS JOIN originals")
	d.do("DROP TABLE originals")
}

// referredTables holds the tables whose ids other rows keep, by how the name of such a column ends.
var referredTables = map[string]string{
	"thread_id": "threads", "event_id": "events", "comment_id": "comments", "payload_id": "webhook_payloads", "delivery_id": "webhook_deliveries",
}

// activity is the threads that have been opened since a moment, with all their rows, and the webhook deliveries since then.
type activity struct {
	file    database
	lastIDs map[string]int // at that moment, by table
}

func (d database) lastID(table string) int {
	return d.number("SELECT coalesce(max(id), 0) FROM " + table)
}

func (d database) startActivity() activity {
	a := activity{d, map[string]int{"webhook_attempts": d.lastID("webhook_attempts")}}
	for _, table := range referredTables {
		a.lastIDs[table] = d.lastID(table)
	}
	return a
}

// conditions gives, for each table, the condition that finds the activity's rows.
func (a activity) conditions() map[string]string {
	conditions := map[string]string{}
	for _, table := range []string{"threads", "webhook_payloads", "webhook_deliveries", "webhook_attempts"} {
		conditions[table] = fmt.Sprint("id > ", a.lastIDs[table])
	}
	tables := a.file.text(`SELECT group_concat(m.name, ' ') FROM sqlite_schema m, pragma_table_info(m.name) c
		WHERE m.type = 'table' AND c.name = 'thread_id'`)
	for table := range strings.FieldsSeq(tables) {
		conditions[table] = fmt.Sprint("thread_id > ", a.lastIDs["threads"])
	}
	return conditions
}

func isTime(column string) bool { return strings.HasSuffix(column, "_at") }

// backdate makes the activity older.
func (a activity) backdate(age time.Duration) {
	for table, condition := range a.conditions() {
		for _, column := range a.file.columns(table) {
			if isTime(column) {
				a.file.do(fmt.Sprintf("UPDATE %s SET %s = %[2]s - %d WHERE %[2]s > 0 AND %[4]s", table, column, age.Milliseconds(), condition))
			}
		}
	}
}

// spread says how each copy of an activity differs from the one before.
type spread struct {
	later time.Duration
	// It concerns the sample people who come this many further on, and after the last of them the first again.
	people int
	// It is in the repositories that come this many further on, among repoCount whose ids follow one another from firstRepo.
	repos, firstRepo, repoCount int
}

// multiply copies the activity until it is there that many times.
func (a activity) multiply(times int, s spread) {
	a.file.t.Helper()
	strides := map[string]int{}
	for table, before := range a.lastIDs {
		strides[table] = a.file.lastID(table) - before
	}
	shift := func(column string, step int64) string { return fmt.Sprintf("%s + i * %d", column, step) }
	rotate := func(column string, first, count, step int) string {
		return fmt.Sprintf("iif(%s BETWEEN %d AND %d, %[2]d + (%[1]s - %[2]d + i * %[4]d) %% %[5]d, %[1]s)", column, first, first+count-1, step, count)
	}
	firstUser := a.file.userID(sample(0))
	firstPerson := a.file.number("SELECT id FROM people WHERE user_id = ? AND connection_id IS NULL", firstUser)
	number := shift("number", int64(strides["threads"]))

	for table, condition := range a.conditions() {
		a.file.copyRows(table, condition, times-1, func(column string) string {
			for ending, referred := range referredTables {
				if strings.HasSuffix(column, ending) {
					return shift(column, int64(strides[referred]))
				}
			}
			switch {
			case column == "id" && strides[table] > 0:
				return shift(column, int64(strides[table]))
			case column == "id":
				return "NULL"
			case isTime(column):
				return fmt.Sprintf("iif(%s > 0, %s, %[1]s)", column, shift(column, s.later.Milliseconds()))
			case strings.HasSuffix(column, "user_id"):
				return rotate(column, firstUser, agedPeople, s.people)
			case strings.HasSuffix(column, "person_id"), strings.HasSuffix(column, "actor_id"), column == "author_id":
				return rotate(column, firstPerson, agedPeople, s.people)
			case column == "repo_id" && s.repos > 0:
				return rotate(column, s.firstRepo, s.repoCount, s.repos)
			case column == "text_number":
				return "iif(text_kind = 'comment', " + shift(column, int64(strides["comments"])) + ", text_number)"
			}
			return map[string]string{
				"threads.number":        number,
				"threads.ref":           "'#' || (" + number + ")",
				"inbox_lines.position":  shift(column, int64(strides["events"])<<20),
				"webhook_payloads.name": "name || '_' || i",
			}[table+"."+column]
		})
	}
}
