package db

import (
	"regexp"
	"strings"
	"testing"
)

// SQLite uses an index on an expression only where the statement has it as written, and compares it without a cast.
func TestALaneAndTheLogAreReadInTheOrderOfTheirIndex(t *testing.T) {
	t.Parallel()
	d := openTemporary(t)
	for _, statement := range []string{threadsOfChannel, channelDue, latestAttemptedDelivery, deliveryLog} {
		plan := planOf(t, d, statement)
		if !strings.Contains(plan, "deliveries_user (user_id=? AND <expr>=?") || statement != deliveryLog && strings.Contains(plan, "TEMP B-TREE") {
			t.Errorf("%s\nhas the plan\n%s", statement, plan)
		}
	}
}

func planOf(t *testing.T, d *DB, statement string) string {
	t.Helper()
	rows, err := d.writer.Query("EXPLAIN QUERY PLAN "+statement, make([]any, 8)...)
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	var steps []string
	for rows.Next() {
		var id, parent, unused int
		var step string
		if err := rows.Scan(&id, &parent, &unused, &step); err != nil {
			t.Fatal(err)
		}
		steps = append(steps, step)
	}
	if err := rows.Err(); err != nil {
		t.Fatal(err)
	}
	return strings.Join(steps, "\n")
}

// Without statistics SQLite takes any indexed column to be rare, so an index that began with the state had it start from every open thread.
func TestReviewsStartFromThePerson(t *testing.T) {
	t.Parallel()
	d := openTemporary(t)
	for _, statement := range []string{requestedReviews, ownOpenPulls, changedPulls} {
		if first := firstSearch.FindString(planOf(t, d, statement)); !strings.Contains(first, "user_id=?") {
			t.Errorf("%s\nbegins with %s", statement, first)
		}
	}
}

var firstSearch = regexp.MustCompile(`(SEARCH|SCAN) .*`)
