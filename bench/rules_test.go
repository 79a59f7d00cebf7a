//go:build bench

package bench

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"belfry/e2e/rig"
)

// sampleRules gives 20 rules, of which no two people share any. None matches but the last, so each event is matched against them all.
func sampleRules(person int, last string) (rules []rig.JSON) {
	for i := range 19 {
		n := person*19 + i
		rules = append(rules, rig.JSON{"action": []string{"follow", "immediate", "inbox_only", "done"}[i%4], "filter": []string{
			fmt.Sprintf("path:services/s%d/** -is:draft", n),
			fmt.Sprintf(`is:pr label:"area %d",team-%[1]d base:main`, n),
			fmt.Sprintf("repo:*/* author:someone%d", n),
			fmt.Sprintf(`-author:renovate "topic %d"`, n),
			fmt.Sprintf("is:open path:*.x%d", n),
		}[i%5]})
	}
	return append(rules, rig.JSON{"action": last, "filter": fmt.Sprintf("path:billing/** -label:skip%d", person)})
}

// startTeam has 1,000 people whose inboxes hold 100 lines, and gives a measurement of opening a pull request that reaches them all.
// If they have rules and the last one is follow, they hear through that, and do not watch.
func startTeam(t *testing.T, lastRule string) func() time.Duration {
	env := startMailServer(t).env()
	env["BELFRY_BATCH_QUIET"], env["BELFRY_BATCH_MAX"] = "24h", "24h" // No mail leaves while another Belfry is measured.
	b := startBelfry(t, env)
	b.addPeople(1000)
	b.addWatchers(1000)
	if lastRule != "" {
		repeat(t, 1000, 16, func(i int) error {
			for _, rule := range sampleRules(i, lastRule) {
				if err := succeed(b.API.As(sample(i)), http.MethodPost, "/api/user/rules", rule); err != nil {
					return err
				}
			}
			return nil
		})
	}
	repeat(t, 100, 1, func(int) error { return b.openIssue() })
	if lastRule == "follow" {
		repeat(t, 1000, 16, func(i int) error { return succeed(b.repo.As(sample(i)), http.MethodDelete, "/subscription", nil) })
	}
	pull := rig.JSON{"title": "Round the tax on each line of an invoice", "base": "main", "labels": []string{"bug", "needs review"}}
	var paths []string
	for i := range 20 {
		paths = append(paths, fmt.Sprintf("billing/invoices/part%d/rounding.go", i))
	}
	pull["paths"] = paths
	rows := openDatabase(t, b.Env["BELFRY_DB"])
	return func() time.Duration {
		time.Sleep(rest)
		before := rows.number("SELECT count(*) FROM notifications")
		took := timed(func() { b.repo.Post("/pulls", pull) })
		if told := rows.number("SELECT count(*) FROM notifications") - before; told != 1000 {
			t.Fatalf("%d of 1000 were told", told)
		}
		return took
	}
}

func TestRules(t *testing.T) {
	without := startTeam(t, "")
	for _, action := range []string{"follow", "inbox_only", "done"} {
		with, base := alternate(21, startTeam(t, action), without)
		reportCost("a pull request for 1,000 people with 20 rules each, the last being `"+action+"`", with, "without rules", base, 2)
	}
}
