package webhook_test

import (
	"net/url"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

const corpRelays = connectiontest.Page + "/webhooks"

// wantLinksToWork follows every link in a page's own part.
func wantLinksToWork(browser apptest.Client, path string) {
	for _, link := range regexp.MustCompile(`<a [^>]*href="(/[^"#?]*)`).FindAllStringSubmatch(browser.Get(path).Find(`(?s)<main(.*)</main>`), -1) {
		browser.Get(link[1]).Want(200)
	}
}

func TestARelayIsMadeOnItsConnectionsPageBeforeTheFirstEvent(t *testing.T) {
	t.Parallel()
	r := newWithRelay(t, model.GitHub, nil)
	olga := r.SignIn("olga")
	olga.Get(connectiontest.Page).Want(200, "Relay its webhooks", `href="`+corpRelays+`"`)
	olga.Get(corpRelays+"/new").Want(200, "New relay", "pull_request_review", "Restricted events").WantNot(`value="json"`)
	create := func(name string) apptest.Response {
		return olga.TryForm(corpRelays, "content_type", "forge", "for", name, "url", r.receiver.URL+"/new", "scope", "all")
	}
	create("https://elsewhere.example/acme/web").Want(422, "Must be on https://git.example.com", `value="https://elsewhere.example/acme/web"`)

	typo := create(" https://git.example.com/acme/wbe/pulls?q=1 ").Want(303).Location()
	olga.Get(typo).Want(200, "Nothing has come from acme/wbe yet")
	olga.Get(corpRelays).Want(200, "Only acme/wbe, from which nothing has come yet", "Only acme/api,")
	whole, org := create("").Location(), create("acme").Location()
	for _, path := range []string{typo, typo + "/settings", "/acme@corp/wbe/webhooks", "/acme@corp/wbe/webhooks/new", whole, org, "/orgs/acme@corp/webhooks", corpRelays} {
		wantLinksToWork(olga, path)
	}
	r.Send(r.Request("star", apptest.JSON{"action": "created", "repository": apptest.JSON{"id": 9, "full_name": "acme/wbe"}}))
	olga.Get(typo).Want(200, "acme/wbe: star").WantNot("Nothing has come")
	olga.Get(olga.Post(typo+"/delete", nil).Location()).Want(200, "Webhook deleted").WantNot("Only acme/wbe")

	r.Send(r.Pull("opened", "bob"))
	olga.Get(r.hook.Page()).Want(200, "acme/api #12", `href="/acme@corp/api"`).WantNot("Nothing has come")
	web := olga.TryForm("/orgs/acme@corp/webhooks", "content_type", "forge", "for", "web", "url", r.receiver.URL, "scope", "all").Want(303).Location()
	olga.Get(web).Want(200, "Nothing has come from acme/web yet")
	wantLinksToWork(olga, web)
	olga.Get("/acme@corp/api/webhooks/new").Want(200, `value="json"`, "Relay: GitHub's own webhooks").WantNot(`name="for"`)
	olga.Get("/acme/api/webhooks/new").WantNot("Relay")
}

func TestARelaysFormKeepsItsEventsAndHeadersThroughASave(t *testing.T) {
	t.Parallel()
	r := newWithRelay(t, model.GitHub, apptest.JSON{
		"events": []string{"push", "gollum", "dependabot_alert", "brand_new_thing"}, "headers": apptest.JSON{"X-Key": "the stored value"}, "ordered": true,
	})
	olga, settings := r.SignIn("olga"), r.hook.Page()+"/settings"
	before := r.As("olga").Get(r.hook.API()).Body
	page := olga.Get(settings).Want(200, ">X-Key: REDACTED<", `value="brand_new_thing"`, `name="ordered" value="true" checked`).WantNot("the stored value")
	form := url.Values{
		"content_type": {"forge"}, "url": {r.receiver.URL}, "scope": {"chosen"}, "events": {"pr:opened"}, "ordered": {"true"},
		"other_events": {"brand_new_thing"}, "headers": {"X-Key: REDACTED\r\n"},
	}
	for _, box := range regexp.MustCompile(`name="(\w+_events)" value="(\w+)" checked`).FindAllStringSubmatch(page.Body, -1) {
		form.Add(box[1], box[2])
	}
	olga.Post(settings, form)
	r.As("olga").Get(r.hook.API()).Want(200, before)

	for typed, problem := range map[string]string{
		"X-Key: REDACTED\nBearer typed": "Line 2 must be a name", "X-A: typed\nx-a: 2": "X-A is given twice", "Host: typed": "Host is set by Belfry",
	} {
		form.Set("headers", typed)
		olga.Try("POST", settings, form).Want(422, problem, ">"+typed+"</textarea>", `value="gollum" checked`, `value="brand_new_thing"`)
	}
	form.Set("headers", "x-key: REDACTED\r\n\r\n X-Time : 10:30 ")
	form.Set("other_events", "pul_request")
	olga.Try("POST", settings, form).Want(422, `did you mean "pull_request"`, `value="pul_request"`)
	form.Set("other_events", "")
	form.Set("scope", "all")
	form.Del("ordered")
	olga.Post(settings, form)
	r.As("olga").Get(r.hook.API()).Want(200, `"events":["*","dependabot_alert"]`, `"ordered":false`)
	r.Send(r.pushToMain())
	if got := r.WantWebhooks(r.receiver, "push", 1)[0].Header; got.Get("X-Key") != "the stored value" || got.Get("X-Time") != "10:30" {
		t.Errorf("the receiver got %v", got)
	}
}

func TestAHeldWebhooksPageNamesTheDeliveryAndSkipsIt(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	alice := app.SignIn("alice")
	app.As("alice").Patch(hook.API(), apptest.JSON{"ordered": true})
	alice.Get("/acme/api/webhooks").Want(200, ">Ordered<")
	receiver.Answer(hooktest.InTurn(hooktest.Status(500), hooktest.Status(200)))
	app.As("alice").OpenIssue("Crash").Comment("One").Close()
	hook.WantLatest("pending", "Waiting behind an earlier delivery")

	hold := alice.Get(hook.Page()).Want(200, "2 deliveries held").Find(`(?s)webhook-hold(.*?)</section>`)
	skip := apptest.Find(t, hold, `action="([^"]+/skip)"`)
	if !strings.Contains(hold, "alice opened issue #1: Crash") {
		t.Errorf("the page says %s", hold)
	}
	alice.Post(skip, nil)
	hook.WantLatest("delivered", "Delivered")
	alice.Get(alice.Post(skip, nil).Location()).Want(200, "Skipped by hand").WantNot("deliveries held", "will be held")
	alice.Try("POST", hook.Page()+"/deliveries/"+hook.Deliveries()[0].ID+"/skip", nil).Want(422, "nothing to skip")
}

func TestARelaysFormSaysThatItsPingIsAPush(t *testing.T) {
	onEachRelayWorld(t, func(t *testing.T, w relayWorld) {
		if says := w.SignIn("root").Get(corpRelays + "/new").Says("belfry-ping"); says == (w.Kind == model.GitHub) {
			t.Errorf("whether the form names the ping's branch: %v", says)
		}
	})
}

func TestARefusedActionLeavesTheRecoveryFormFilledIn(t *testing.T) {
	t.Parallel()
	app, receiver, hook := apptest.NewWithWebhook(t)
	receiver.Answer(hooktest.Status(500))
	app.As("alice").OpenIssue("Crash")
	hook.WantState("failing")
	app.As("alice").Patch(hook.API(), apptest.JSON{"active": false})
	app.As("alice").Patch(hook.API(), apptest.JSON{"active": true})
	app.SignIn("alice").Try("POST", hook.Page()+"/deliveries/"+hook.Deliveries()[0].ID+"/skip", nil).Want(422, `name="since" value="2026-03-03T`)
}

// It counts what the whole process allocates, so it cannot run beside other tests.
func TestAnOpenDeliveryReadsOnlyTheStartOfALargeBody(t *testing.T) {
	const size = 4 << 20
	r := newWithRelay(t, model.Gitea, nil)
	olga := r.SignIn("olga")
	// In a form, one of these has the start end in the middle of each part of an escape.
	for i, isForm := range []bool{false, true, true, true} {
		request := r.pushWith(`"note": "` + strings.Repeat("x", i) + strings.Repeat("/", size) + `",`)
		request.IsForm = isForm
		r.Send(request)
		id := r.hook.Deliveries()[0].ID

		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		olga.Get(r.hook.Page()+"?open="+id).Want(200, "only its start", "//////", id+".body")
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > size {
			t.Errorf("the page took %d bytes", after.TotalAlloc-before.TotalAlloc)
		}
		if got := r.As("olga").Get(r.hook.API() + "/deliveries/" + id).Body; !strings.Contains(got, `//","ref":"refs/heads/next"`) {
			t.Errorf("the API does not give the whole payload, but %d bytes", len(got))
		}
	}
}
