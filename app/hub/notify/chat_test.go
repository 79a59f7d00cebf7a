package notify_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/chattest"
	"belfry/app/model"
)

// withChat starts a Belfry in which bob has one destination, and gives its path in the API.
func withChat(t *testing.T, kind model.ChatKind, settings apptest.JSON, options ...apptest.Option) (*apptest.App, *chattest.Server, string) {
	t.Helper()
	service := chattest.New(t, kind)
	app := apptest.New(t, append(options, apptest.ChatServices(service))...)
	return app, service, app.As("bob").AddDestination(kind, service, settings)
}

func inEachService(t *testing.T, test func(*testing.T, model.ChatKind)) {
	t.Helper()
	for _, kind := range chattest.Kinds {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			test(t, kind)
		})
	}
}

func TestAChatMessageIsTheSentenceTheReasonAndALink(t *testing.T) {
	t.Parallel()
	inEachService(t, func(t *testing.T, kind model.ChatKind) {
		app, service, _ := withChat(t, kind, apptest.JSON{"show_private": true})
		app.As("alice").Open("pulls", apptest.JSON{"title": "Ask @channel <!here> [now](https://evil.example)", "body": "A sample secret", "head_sha": apptest.HeadSHA}).RequestReview("bob")

		got := app.WantChats(service, 1, "acme/api", "alice asked you to review #1: Ask", "Your review was requested")[0]
		if !slices.Contains(got.Links, app.URL+"/acme/api/pull/1") || len(got.Pings) > 0 || slices.Contains(got.Labeled, "https://evil.example") || strings.Contains(got.Text, "sample secret") {
			t.Errorf("%+v", got)
		}
		app.WantDelivery("bob", "chat", "sent", "Sent at once")
	})
}

func TestChatHasTheDefaultsOfPush(t *testing.T) {
	t.Parallel()
	app, service, _ := withChat(t, model.Slack, nil)
	issue := watchedIssue(app).Comment("Any news?")
	app.Advance(quietPeriod)
	app.WantChats(service, 0)
	app.WantDelivery("bob", "chat", "skipped", "Chat is off by default for comments")

	app.As("bob").Prefer("comment:created", "chat", "digest")
	issue.Comment("One").Comment("Two").Comment("Three")
	app.WantChats(service, 0)
	app.Advance(quietPeriod)
	app.WantChats(service, 1, "alice commented on #1: Slow start (and 2 more)", "You watch this repository")
	if log := app.Deliveries("carol"); slices.ContainsFunc(log, func(d apptest.Delivery) bool { return d.Channel == "chat" }) {
		t.Errorf("carol has no destination, but her log is %+v", log)
	}
}

func TestAPublicTopicLearnsNothingOfAPrivateRepository(t *testing.T) {
	t.Parallel()
	app, service, path := withChat(t, model.Ntfy, apptest.JSON{"excerpts": true})
	alice, bob := app.As("alice"), app.As("bob")
	alice.Put("/api/orgs/acme/teams/moonshot/members/bob", nil)
	bob.AddRule("repo:acme/api is:issue", "follow")
	bob.Prefer("issue:opened", "chat", "immediate")
	pull := alice.OpenPull("Moonshot engine").RequestTeamReview("moonshot")
	app.WantChats(service, 1, "alice asked your team to review #1", "Your review was requested")
	alice.OpenIssue("Moonshot budget")
	app.WantChats(service, 2, "alice opened issue #2", "One of your rules follows this thread")

	bob.Put(apptest.Notifications+"/dnd", apptest.JSON{"until": "1h"})
	pull.Comment("@bob the Moonshot slips")
	alice.OpenPull("Moonshot fuel").RequestReview("bob")
	app.Advance(time.Hour)
	for _, got := range app.WantChats(service, 3, "News in 2 threads", "alice mentioned you in #1", fmt.Sprint("/notifications/open/", pull.ID)) {
		if body := strings.ToLower(string(got.Body)); strings.Contains(body, "moonshot") || strings.Contains(body, "acme") {
			t.Errorf("the topic was told %s", got.Body)
		}
	}

	bob.Patch(path, apptest.JSON{"show_private": true})
	pull.Assign("bob")
	app.WantChats(service, 4, "acme/api", "alice assigned you #1: Moonshot engine")
}

func TestAPublicRepositoryIsNamedOnAPublicTopic(t *testing.T) {
	t.Parallel()
	app, service, _ := withChat(t, model.Ntfy, nil)
	app.As("alice").Post("/api/orgs/acme/repos", apptest.JSON{"name": "site"})
	app.As("alice").In("acme/site").OpenIssue("A broken link").Comment("@bob see this")
	app.WantChats(service, 1, "acme/site", "alice mentioned you in #1: A broken link")
}

func TestChatQuotesOnlyForSomeoneWhoAsked(t *testing.T) {
	t.Parallel()
	app, service, path := withChat(t, model.Slack, nil)
	app.As("bob").Put(apptest.Notifications+"/mail", apptest.JSON{"excerpts": true})
	app.As("alice").OpenIssue("Crash").Comment("@bob the first words")
	if got := app.WantChats(service, 1)[0]; strings.Contains(got.Text, "first words") {
		t.Errorf("it quotes: %s", got.Text)
	}
	app.As("bob").Patch(path, apptest.JSON{"excerpts": true})
	app.As("alice").OpenIssue("Hang").Comment("@bob the second words")
	if got := app.WantChats(service, 2, "the second words")[1]; len(got.Pings) > 0 {
		t.Errorf("the quotation pings %v", got.Pings)
	}
}

func TestASecurityAlertIsNeverDescribedInChat(t *testing.T) {
	t.Parallel()
	service := chattest.New(t, model.Slack)
	app := apptest.New(t, apptest.ChatServices(service))
	app.As("alice").AddDestination(model.Slack, service, apptest.JSON{"excerpts": true})
	app.Admin().Post("/api/repos/acme/api/alerts", apptest.JSON{"title": "SQL injection in login"})
	if got := app.WantChats(service, 1, "A security alert is open")[0]; strings.Contains(string(got.Body), "injection") || strings.Contains(string(got.Body), "acme") {
		t.Errorf("the room was told %s", got.Body)
	}
}

func TestALargeRollUpIsOneMessageThatPutsRequestsFirst(t *testing.T) {
	t.Parallel()
	app, service, _ := withChat(t, model.Slack, nil)
	bob, alice := app.As("bob"), app.As("alice")
	bob.Watch()
	bob.Prefer("issue:opened", "chat", "immediate")
	bob.Put(apptest.Notifications+"/dnd", apptest.JSON{"until": "1h"})
	for i := range 60 {
		alice.OpenIssue(fmt.Sprint("Issue ", i))
	}
	alice.OpenPull("The last one").RequestReview("bob")
	app.Advance(time.Hour)

	got := app.WantChats(service, 1, "News in 61 threads", "41 more")[0]
	if request := strings.Index(got.Text, "The last one"); request < 0 || request > strings.Index(got.Text, "Issue 0") {
		t.Errorf("the request is not first:\n%s", got.Text)
	}
	app.WantRows("deliveries WHERE channel = 'chat' AND status = 'sent'", 61)
}

func TestEachDestinationGetsEachMessageOnceAndTheHistoryNamesIt(t *testing.T) {
	t.Parallel()
	phone, room := chattest.New(t, model.Ntfy), chattest.New(t, model.Slack)
	app := apptest.New(t, apptest.ChatServices(phone, room))
	bob := app.As("bob")
	bob.AddDestination(model.Ntfy, phone, apptest.JSON{"name": "My phone"})
	bob.AddDestination(model.Slack, room, nil)
	for i := range 3 {
		app.As("alice").OpenPull(fmt.Sprint("Pull ", i)).RequestReview("bob")
	}
	app.WantChats(phone, 3)
	app.WantChats(room, 3)
	app.SignIn("bob").Get("/notifications/history").Want(200, "To My phone: Sent at once", "To Slack: Sent at once")
}

func TestTheHistoryPagesThroughEntriesWithManyDestinations(t *testing.T) {
	t.Parallel()
	app, service, _ := withChat(t, model.Ntfy, nil)
	for i := range model.MaxDestinations - 1 {
		app.As("bob").AddDestination(model.Ntfy, service, apptest.JSON{"url": fmt.Sprint(service.Address.URL, i)})
	}
	issue := watchedIssue(app)
	for range 7 {
		issue.Comment("Again")
	}
	entries := 0
	for cursor := new(""); cursor != nil; {
		var page struct {
			Items []struct{ Channels []apptest.Delivery }
			Next  *string
		}
		app.As("bob").Get(apptest.Notifications + "/history?limit=5&cursor=" + *cursor).Into(&page)
		for _, entry := range page.Items {
			if entries++; len(entry.Channels) != 1+model.MaxDestinations {
				t.Errorf("entry %d has %d rows", entries, len(entry.Channels))
			}
		}
		cursor = page.Next
	}
	if entries != 7 {
		t.Errorf("the history has %d entries", entries)
	}
}

func TestAThreadsLineQuotesThoughTwoOfItsEventsShareTheText(t *testing.T) {
	t.Parallel()
	app, service, _ := withChat(t, model.Slack, apptest.JSON{"excerpts": true})
	app.As("bob").Put(apptest.Notifications+"/dnd", apptest.JSON{"until": "1h"})
	app.As("alice").Open("pulls", apptest.JSON{"title": "Limits", "body": "What it is about", "head_sha": apptest.HeadSHA}).RequestReview("bob").Assign("bob")
	app.Advance(time.Hour)
	app.WantChats(service, 1, "(and 1 more)", "What it is about")
}
