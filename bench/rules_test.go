//go:build bench

package bench

import (
	"fmt"
	"net/http"
	"testing"

	"belfry/e2e/rig"
)

// sampleRules gives 19 rules that match nothing, of which no two people share any.
func sampleRules(person int) (rules []rig.JSON) {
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
	return rules
}

// addRules gives people 20 rules each, and returns the paths of their last ones. Only those match, so each event is matched against them all.
func (b belfrySide) addRules(people int) (lastRules []string) {
	lastRules = make([]string, people)
	repeat(b.t, people, 16, func(i int) error {
		for _, rule := range sampleRules(i) {
			if err := succeed(b.API.As(sample(i)), http.MethodPost, "/api/user/rules", rule); err != nil {
				return err
			}
		}
		return nil
	})
	for i := range lastRules {
		rule := rig.JSON{"action": "inbox_only", "filter": fmt.Sprintf("path:billing/** -label:skip%d", i)}
		lastRules[i] = fmt.Sprint("/api/user/rules/", b.API.As(sample(i)).Post("/api/user/rules", rule).Created().ID)
	}
	return lastRules
}

func TestRules(t *testing.T) {
	const people = 1000
	var paths []string
	for i := range 20 {
		paths = append(paths, fmt.Sprintf("billing/invoices/part%d/rounding.go", i))
	}
	pull := rig.JSON{"title": "Round the tax on each line of an invoice", "base": "main", "labels": []string{"bug", "needs review"}, "paths": paths}
	plain, ruled := startWithMailWaiting(t), startWithMailWaiting(t)
	without := plain.fanOut(plain.watchedRepo("watched", 0, people), "/pulls", pull, people)
	watched, lastRules := ruled.watchedRepo("watched", 0, people), ruled.addRules(people)

	for _, c := range []struct {
		action string
		repo   side
	}{{"inbox_only", watched}, {"done", watched}, {"follow", ruled.side}} { // Followers hear without watching.
		repeat(t, people, 16, func(i int) error {
			return succeed(ruled.API.As(sample(i)), http.MethodPatch, lastRules[i], rig.JSON{"action": c.action})
		})
		with, base := alternate(21, ruled.fanOut(c.repo, "/pulls", pull, people), without)
		fanOutSection.report("a pull request for 1,000 people with 20 rules each, the last being `"+c.action+"`", cost(with, "without rules", base), rulesGoal)
	}
}
