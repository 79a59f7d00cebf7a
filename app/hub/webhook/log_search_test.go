package webhook_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

type loggedDelivery struct {
	ID      string
	Event   string
	EventID string `json:"event_id"`
	Message string
}

// searchLog reads every page of a log, two deliveries at a time.
func searchLog(by apptest.Client, hookAPI string, namesAndValues ...string) (all []loggedDelivery) {
	query := url.Values{"limit": {"2"}}
	for pair := range slices.Chunk(namesAndValues, 2) {
		query.Set(pair[0], pair[1])
	}
	for {
		var page struct {
			Items []loggedDelivery
			Next  *string
		}
		by.Get(hookAPI + "/deliveries?" + query.Encode()).Into(&page)
		if all = append(all, page.Items...); page.Next == nil {
			return all
		}
		query.Set("cursor", *page.Next)
	}
}

func TestTheLogIsSearchedByEventIDAndThread(t *testing.T) {
	t.Parallel()
	receiver := hooktest.New(t)
	app := apptest.New(t, apptest.Receivers(receiver))
	alice := app.As("alice")
	alice.Post("/api/orgs/acme/repos", apptest.JSON{"name": "webapi"})
	hookAPI := fmt.Sprint("/api/hooks/", alice.Post("/api/orgs/acme/hooks", apptest.JSON{"url": receiver.URL}).ID())
	other := alice.AddWebhook(receiver.URL)
	issue := alice.OpenIssue("Crash")
	issue.Comment("One").Comment("Two")
	alice.In("acme/webapi").OpenIssue("Slow")
	alice.OpenPull("Fix")
	var release struct {
		ID  int64
		URL string
	}
	alice.Post("/api/repos/acme/api/releases", apptest.JSON{"tag_name": "V1.2.0"}).Into(&release)
	app.Settle()
	log := searchLog(alice, hookAPI)
	alice.Post(hookAPI+"/deliveries/"+log[5].ID+"/redeliver", nil)
	app.Settle()
	log = searchLog(alice, hookAPI)
	const again, released, pull, slow, second, first, crash, ping = 0, 1, 2, 3, 4, 5, 6, 7

	want := func(rows []int, query ...string) {
		t.Helper()
		if got := searchLog(alice, hookAPI, query...); !slices.EqualFunc(got, rows, func(d loggedDelivery, row int) bool { return d == log[row] }) {
			t.Errorf("%q gives %v, want the rows %v of %v", query, got, rows, log)
		}
	}
	for text, rows := range map[string][]int{
		" #1 ": {again, slow, second, first, crash}, "1": {again, slow, second, first, crash}, "!2": {pull}, "#3": {},
		"API#1": {again, second, first, crash}, "acme/webapi #1": {slow}, "pi#1": {}, "umbrella/api#1": {},
		app.Config.BaseURL + "/acme/api/pull/2/files#top": {pull},
		"v1.2.0": {released}, "acme/api v1.2.0": {released}, "webapi v1.2.0": {}, "v1.2": {},
		release.URL: {released}, fmt.Sprint("/notifications/thread/", release.ID): {released},
		"/acme/api/releases/999": {}, "%": {}, "' OR 1 --": {}, "#99999999999999999999": {},
	} {
		want(rows, "q", text)
		want(rows, "thread", text)
		want(nil, "delivery", text)
	}
	for text, rows := range map[string][]int{
		log[crash].ID: {crash}, " " + strings.ToUpper(log[again].ID): {again}, strings.ToLower(log[crash].EventID): {again, crash},
		other.Deliveries()[0].ID: {}, "dlv_": {},
	} {
		want(rows, "q", text)
		want(rows, "delivery", text)
		want(nil, "thread", text)
	}
	want([]int{again, slow, crash}, "q", " Issue:Opened ")
	want([]int{ping}, "q", "ping", "status", "delivered")
	want(nil, "q", "ping", "status", "failed")
	want(nil, "q", "ping", "event", "issue:opened")
	want(nil, "q", "#1", "status", "pending")
	want([]int{second, first}, "q", "#1", "event", "comment:created")
	want([]int{slow}, "q", "issue:opened", "thread", "webapi#1")
	want([]int{again, crash}, "thread", "1", "delivery", log[crash].EventID)
	want(nil, "thread", "2", "delivery", log[crash].EventID)
	alice.Try("GET", hookAPI+"/deliveries?event=issue:opend", nil).Want(422, "event: must be one of")

	for _, path := range []string{"/orgs/acme/webhooks", other.Page()} {
		app.SignIn("alice").Get(path+"?q=api%232").Want(200, log[pull].Message, `value="api#2"`, "?q=api%232&status=failed").WantNot("Crash")
		app.SignIn("alice").Get(path+"?q=nothing").Want(200, "No delivery matches")
	}
}

func TestARelaysLogIsSearchedByTheForgesOwnNames(t *testing.T) {
	t.Parallel()
	r := newWithRelay(t, model.GitLab, nil)
	const project = `"project": {"id": 1, "path_with_namespace": "acme/api"}`
	header, body := forgetest.Request{Kind: r.Kind, Payload: `{"object_kind": "tag_push", "ref": "refs/tags/v2", ` + project + `}`}.Signed()
	r.Post(header, body)
	for _, kind := range []string{"issue", "merge_request"} {
		r.Post(forgetest.Request{Kind: r.Kind, Payload: `{"object_kind": "` + kind + `", "object_attributes": {"iid": 12}, ` + project + `}`}.Signed())
	}
	r.Settle()
	olga, forgeID := r.As("olga"), header.Get("Idempotency-Key")
	for text, want := range map[string]string{
		"12": "merge_request issue", "#12": "issue", "api!12": "merge_request", "v2": "tag_push", "Tag Push Hook": "tag_push", strings.ToLower(forgeID): "tag_push",
		"https://git.example.com/gitlab/acme/api/-/merge_requests/12/diffs": "merge_request", "/acme@corp/api/pull/12": "merge_request",
		"https://git.example.com/acme/api/-/releases/v2": "tag_push", "https://git.example.com/acme/web/-/issues/12": "",
	} {
		if got := model.Map(searchLog(olga, r.hook.API(), "q", text), func(d loggedDelivery) string { return d.Event }); strings.Join(got, " ") != want {
			t.Errorf("%q finds %q, want %s", text, got, want)
		}
	}
	tag := searchLog(olga, r.hook.API(), "event", "TAG_PUSH")[0]
	olga.Get(r.hook.API()+"/deliveries/"+tag.ID).Want(200, `"forge_delivery_id":"`+forgeID, `"ref":"refs/tags/v2"`)
	r.SignIn("olga").Get(r.hook.Page()+"?open="+tag.ID).Want(200, "GitLab's id: <code>"+forgeID)
}

func TestADeliveryStillOpensAfterItsWebhookChangesToOrFromARelay(t *testing.T) {
	t.Parallel()
	r := newWithRelay(t, model.GitHub, nil)
	r.Send(r.Pull("opened", "bob"))
	olga, relayedID := r.As("olga"), r.hook.Deliveries()[0].ID
	olga.Patch(r.hook.API(), apptest.JSON{"content_type": "slack"})
	r.Send(r.Comment("bob", "Why?"))
	ownID := r.hook.Deliveries()[0].ID
	for _, format := range []string{"slack", "json", "forge"} {
		olga.Patch(r.hook.API(), apptest.JSON{"content_type": format})
		olga.Get(r.hook.API()+"/deliveries/"+relayedID).Want(200, `"pull_request":{`, "-H 'X-GitHub-Event: pull_request'")
		olga.Get(r.hook.API()+"/deliveries/"+ownID).Want(200, `"forge_delivery_id":null`, "X-Belfry-Event: comment:created")
		if got := searchLog(olga, r.hook.API(), "q", "api#12"); len(got) != 2 {
			t.Errorf("as %s, the thread has %v", format, got)
		}
	}
}
