package api_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"belfry/app/apptest"
)

func ignoredIn(answer apptest.Response) string {
	return strings.Join(answer.Header.Values("Belfry-Ignored-Fields"), " and ")
}

func TestAnAnswerNamesTheFieldsThatWereIgnored(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	alice := app.As("alice")
	alice.OpenIssue("Crash")
	alice.OpenPull("Fix the crash")
	const inbox = "/api/user/notifications"
	for _, c := range []struct {
		request, body string
		status        int
		want          string
	}{
		{"PUT R/subscription", `{"paths": ["billing/**"], "only": ["pulls"], "labels": ["bug"]}`, 204, "labels,paths"},
		{"PUT R/subscription", `{"ONLY": ["pulls"]}`, 204, ""},
		{"PUT R/subscription", "\uFEFF" + `{"b": null, "a": {"c": 1}, "b": 2}`, 204, "a,b"},
		{"PUT R/subscription", `{"only": ["nothing"], "kinds": 1}`, 422, "kinds"},
		{"PUT R/subscription", `{"a": 1`, 400, ""},
		{"DELETE R/subscription", `{"only": ["pulls"]}`, 204, "only"},
		{"DELETE R/subscription", `not JSON`, 204, ""},
		{"DELETE R/subscription", `["a"]`, 204, ""},
		{"DELETE /api/repos/acme/absent/subscription", `{"a": 1}`, 404, ""},

		{"POST R/issues", `{"title": "A", "labels": ["bug"], "Head_SHA": "abc", "base": "main", "draft": true}`, 201, "Head_SHA,base,draft"},
		{"POST R/issues", `{"title": "A", "labelſ": ["bug"], "Kind": 1, "-": 1, "Facts": {}}`, 201, "-,Facts,Kind"},
		{"POST R/issues", `{"titel": "A"}`, 422, "titel"},
		{"POST R/pulls", `{"title": "A", "head_sha": "abc", "base": "main", "draft": true, "state": "closed"}`, 201, "state"},
		{"PATCH R/issues/1", `{"additions": 3, "title": "B"}`, 200, "additions"},
		{"PATCH R/issues/2", `{"additions": 3, "title": "B"}`, 200, ""},
		{"POST R/statuses/abc", `{"state": "success", "target_url": "ftp://ci.example/1"}`, 201, "target_url"},
		{"POST R/discussions", `{"title": "A", "base": "main"}`, 422, ""},

		{"POST " + inbox + "/read", `{"all": true, "reason": "author", "until": "2h"}`, 200, "until"},
		{"POST " + inbox + "/snooze", `{"thread_ids": [1], "reason": "author", "until": "2h"}`, 200, "reason"},
		{"POST " + inbox + "/mutes", `{"subject_type": "bots", "subject_id": 4, "login": "bob"}`, 201, "login,subject_id"},
		{"POST " + inbox + "/mutes", `{"subject_type": "actor", "login": "bob"}`, 201, ""},
		{"POST /api/user/push-subscriptions", `{"keys": {"foo": 1, "AUTH": "a"}, "Keys": {"bar": 1}, "expirationTime": null}`, 422, "Keys.bar,expirationTime,keys.foo"},

		{"PUT R/subscription", `{"a,b": 1, "c\r\nSet-Cookie: d": 1, "größe": 1, "": 1}`, 204, `"",a%2Cb,c%0D%0ASet-Cookie:%20d,gr%C3%B6%C3%9Fe`},
		{"PUT R/subscription", `{"a` + strings.Repeat("é", 500) + `": 1}`, 204, "a" + strings.Repeat("%C3%A9", 31) + "..."},
	} {
		method, path, _ := strings.Cut(strings.Replace(c.request, " R/", " "+repoAPI+"/", 1), " ")
		if got := ignoredIn(alice.Try(method, path, c.body).Want(c.status)); got != c.want {
			t.Errorf("%s %.80s: ignored %q, want %q", c.request, c.body, got, c.want)
		}
	}
}

func TestTheListOfIgnoredFieldsIsBounded(t *testing.T) {
	t.Parallel()
	body := apptest.JSON{}
	for i := range 40_000 {
		body[fmt.Sprintf("field%05d", i)] = i
	}
	got := ignoredIn(apptest.New(t).As("alice").Put(repoAPI+"/subscription", body).Want(http.StatusNoContent))
	if len(got) > 1024 || !regexp.MustCompile(`^field00000,(field\d{5},)+\.\.\.$`).MatchString(got) {
		t.Errorf("ignored %q", got)
	}
}
