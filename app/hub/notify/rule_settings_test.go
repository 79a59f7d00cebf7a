package notify_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/model"
)

func ruleAddress(id int64) string { return fmt.Sprint(apptest.Rules, "/", id) }

// wantRuleOrder checks the filters of someone's rules, and that their positions count from 1.
func wantRuleOrder(t *testing.T, owner apptest.Client, want string) {
	t.Helper()
	var list struct {
		Items []struct {
			Filter   string
			Position int
		}
	}
	owner.Get(apptest.Rules).Into(&list)
	var filters []string
	for i, rule := range list.Items {
		if filters = append(filters, rule.Filter); rule.Position != i+1 {
			t.Errorf("rule %d has the position %d", i+1, rule.Position)
		}
	}
	if got := strings.Join(filters, " "); got != want {
		t.Errorf("the rules are %q, want %q", got, want)
	}
}

func TestRulesKeepTheOrderThatTheyAreGiven(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.As("bob")
	a, b := bob.AddRule("a", "done"), bob.AddRule("b", "follow")
	bob.AddRule("c", "immediate", apptest.JSON{"position": 1})
	bob.Post(apptest.Rules, apptest.JSON{"filter": "d", "action": "inbox_only", "position": 99}).Want(http.StatusCreated, `"position":4`)
	wantRuleOrder(t, bob, "c a b d")

	for range 2 {
		bob.Patch(ruleAddress(a), apptest.JSON{"position": 3})
		wantRuleOrder(t, bob, "c b a d")
	}
	bob.Patch(ruleAddress(b), apptest.JSON{"position": 99}).Want(http.StatusOK, `"position":4`)
	bob.Patch(ruleAddress(a), apptest.JSON{"filter": "e"})
	wantRuleOrder(t, bob, "c e d b")
	bob.Delete(ruleAddress(a))
	wantRuleOrder(t, bob, "c d b")
	wantRuleOrder(t, app.As("alice"), "")
}

func TestAChangeToARuleKeepsWhatItLeavesOut(t *testing.T) {
	t.Parallel()
	bob := apptest.New(t).As("bob")
	rule := ruleAddress(bob.AddRule(" is:draft \r\n -label:urgent ", " Inbox_Only", apptest.JSON{"even_addressed": true}))
	bob.Patch(rule, apptest.JSON{"action": "done"}).Want(http.StatusOK, `"filter":"is:draft -label:urgent","action":"done","even_addressed":true`)
	bob.Patch(rule, apptest.JSON{"action": "follow"}).Want(http.StatusOK, `"even_addressed":false`)
}

func TestABadRuleIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.As("bob")
	rule := ruleAddress(bob.AddRule("is:bot", "done"))
	for cause, body := range map[string]apptest.JSON{
		"filter: say what":   {"filter": " \n", "action": "done"},
		"the rule is about":  {"filter": `""`, "action": "done"},
		`mean \"label\"`:     {"filter": "lable:bug", "action": "done"},
		"the limit is 500":   {"filter": strings.Repeat("x", 501), "action": "done"},
		"action: must be":    {"filter": "is:bot", "action": "mute"},
		"position: must be":  {"filter": "is:bot", "action": "done", "position": 0},
		"unknown field":      {"filter": "is:bot", "action": "done", "paths": "docs"},
		"must be true or fa": {"filter": "is:bot", "action": "done", "even_addressed": "yes"},
	} {
		bob.Try(http.MethodPost, apptest.Rules, body).Want(http.StatusUnprocessableEntity, cause)
		bob.Try(http.MethodPatch, rule, body).Want(http.StatusUnprocessableEntity, cause)
	}
	bob.Try(http.MethodPost, apptest.Rules, apptest.JSON{"filter": "is:bot"}).Want(http.StatusUnprocessableEntity, "action: choose")
	bob.Try(http.MethodPatch, apptest.Rules+"/0", apptest.JSON{"filter": "a", "action": "done"}).Want(http.StatusNotFound)
	app.As("alice").Try(http.MethodPatch, rule, apptest.JSON{"filter": "a"}).Want(http.StatusNotFound)
	app.As("alice").Try(http.MethodDelete, rule, nil).Want(http.StatusNotFound)
	wantRuleOrder(t, bob, "is:bot")
}

func TestAPersonHasOnlySoManyRules(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	bob := app.As("bob")
	var last int64
	for i := range model.MaxRules {
		last = bob.AddRule(fmt.Sprint("label:", i), "done")
	}
	bob.Try(http.MethodPost, apptest.Rules, apptest.JSON{"filter": "is:bot", "action": "done"}).Want(http.StatusUnprocessableEntity, "50 rules")
	app.As("alice").AddRule("is:bot", "done")
	bob.Patch(ruleAddress(last), apptest.JSON{"position": 1})
	bob.Delete(ruleAddress(last))
	bob.AddRule("is:bot", "done")
}
