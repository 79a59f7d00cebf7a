package inbox_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func TestAMutedThreadLandsMarkedAndOutOfTheBadgeUntilTheMuteEnds(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	early := api.OpenIssue("Muted with a line")
	app.As("bob").Mute("thread", early.ID, "1h")
	late := app.As("bob").OpenIssue("Muted before its line")
	app.As("bob").Mute("thread", late.ID, "1h")
	late.As("alice").Comment("@bob")

	wantTitles(app, "muted=true&unread=true", "Muted before its line", "Muted with a line")
	wantBadge(app, 0)
	app.SignIn("bob").Get("/notifications").Want(http.StatusOK, "Unmute this thread")

	app.Advance(time.Hour)
	wantTitles(app, "muted=true")
	wantBadge(app, 2)
}

func TestMutingAnActorQuietsOnlyLinesThatNobodyElseMadeUnread(t *testing.T) {
	t.Parallel()
	app, api, _ := newWithWeb(t)
	carol := app.As("carol")
	carol.OpenIssue("Hers, before")
	carol.OpenIssue("Shared, before").As("alice").Comment("Mine too")
	mute := app.As("bob").Post(apptest.Notifications+"/mutes", apptest.JSON{"subject_type": "actor", "login": "carol"}).ID()
	carol.OpenIssue("Hers, after").Comment("Again")
	api.OpenIssue("Shared, after").As("carol").Comment("Last word")

	wantTitles(app, "muted=true", "Hers, after", "Hers, before")
	wantBadge(app, 2)

	app.As("bob").Delete(fmt.Sprint(apptest.Notifications, "/mutes/", mute))
	wantBadge(app, 4)
}

// connectGitHub connects a GitHub with no token, on which bob is linked, and returns what sends a comment from it.
func connectGitHub(app *apptest.App) (comment func(issue int, private bool, sender, body string)) {
	app.Admin().Post("/api/admin/connections", apptest.JSON{"name": "hub", "kind": "github", "url": "https://github.example", "secret": forgetest.Secret})
	app.Admin().Put("/api/admin/connections/hub/identities/2", apptest.JSON{"login": "bob", "forge_login": "bob"})
	comments := 0
	return func(issue int, private bool, sender, body string) {
		comments++
		app.Jump(time.Second)
		person := fmt.Sprintf(`{"id": %d, "login": %q}`, 100+len(sender), sender)
		author := []string{`{"id": 2, "login": "bob"}`, `{"id": 3, "login": "zoe"}`}[issue%2]
		header, payload := forgetest.Request{Kind: model.GitHub, Event: "issue_comment", Payload: fmt.Sprintf(`{
			"action": "created", "sender": %[1]s,
			"repository": {"id": 7, "name": "app", "full_name": "corp/app", "private": %[2]t, "owner": {"id": 1, "login": "corp"}},
			"issue": {"id": %[3]d, "number": %[3]d, "title": "Forge %[3]d", "state": "open", "user": %[4]s, "updated_at": %[7]q,
				"html_url": "https://github.example/corp/app/issues/%[3]d"},
			"comment": {"id": %[5]d, "body": %[6]q, "user": %[1]s, "created_at": %[7]q}
		}`, person, private, issue, author, comments, body, app.Now().Format(time.RFC3339))}.Signed()
		app.Stranger().WithHeaders(header).Post("/hooks/hub", payload)
	}
}

func TestMutingAllBotsKeepsAPersonsCommentInTheBadge(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoMail())
	comment := connectGitHub(app)
	app.As("bob").Mute("bots", 0, "")
	comment(2, false, "renovate[bot]", "Rebased")
	comment(2, false, "ci[bot]", "Coverage fell")
	comment(4, false, "zoe", "Looks odd")
	comment(4, false, "ci[bot]", "Coverage rose")

	wantTitles(app, "muted=true", "Forge 2")
	wantBadge(app, 1)
	link := fmt.Sprint("/notifications/open/", app.Inbox("bob").Items[0].ThreadID)
	if got := app.SignIn("bob").Get(link).Location(); got != "https://github.example/corp/app/issues/4" {
		t.Errorf("the line leads to %s", got)
	}
}

// Counts are kept apart from the lines, so this holds the two together.
func TestCountsAgreeWithTheLinesWhateverHappens(t *testing.T) {
	t.Parallel()
	app, api, web := newWithWeb(t)
	comment, random := connectGitHub(app), rand.New(rand.NewPCG(3, 4))
	bob, browser := app.As("bob"), app.SignIn("bob")
	oneOf := func(choices string) string { return strings.Fields(choices)[random.IntN(len(strings.Fields(choices)))] }
	threads := []apptest.Thread{api.OpenIssue("a"), api.OpenPull("b"), api.OpenIssue("c"), web.OpenIssue("d"), web.OpenPull("e")}
	for step := range 150 {
		thread := threads[random.IntN(len(threads))]
		switch random.IntN(9) {
		case 0, 1:
			thread.As(oneOf("alice carol")).Comment(oneOf("hello @bob"))
		case 2, 3:
			comment(1+random.IntN(4), random.IntN(2) == 0, oneOf("zoe ci[bot] renovate[bot]"), oneOf("hello @bob"))
		case 4:
			triage(app, oneOf("read unread done restore snooze save unsave"), thread, "1h")
		case 5:
			bob.Post(apptest.Notifications+"/"+oneOf("read unread done restore"), apptest.JSON{"all": true, "box": oneOf("inbox done"), "repo": oneOf("acme/api corp/app")})
		case 6:
			// Refused while bob has no access to the subject.
			bob.Try("POST", apptest.Notifications+"/mutes", apptest.JSON{"subject_type": oneOf("thread repository organization actor bots"), "subject_id": 1 + random.IntN(4), "until": "1h"})
		case 7:
			api.Do(oneOf("PUT PUT DELETE"), "/api/repos/acme/api/collaborators/bob", apptest.JSON{"permission": "write"})
		default:
			app.Advance(40 * time.Minute)
		}
		calling := 0
		for _, line := range linesOf(app, "") {
			if line.Unread && !line.Muted {
				calling++
			}
		}
		wantBadge(app, calling)
		query := "box=" + oneOf("inbox inbox saved snoozed done") + "&" + oneOf("unread=true muted=true muted=false reason=mentioned reason=watching q=forge repo=")
		if n := len(linesOf(app, query)); n > 0 && !browser.Get("/notifications?"+query).Says(fmt.Sprintf(">%d thread", n)) {
			t.Fatalf("step %d: the page for %s does not count %d lines", step, query, n)
		}
	}
}
