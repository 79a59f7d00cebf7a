package github_test

import (
	"reflect"
	"testing"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/github"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

var noon = model.At(time.Date(2026, 3, 3, 12, 0, 0, 0, time.UTC))

const datedNoon = "Date: Tue, 03 Mar 2026 12:00:00 GMT\n"

func wantEqual[T any](t *testing.T, got T, err error, want T) {
	t.Helper()
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%v\n got %+v\nwant %+v", err, got, want)
	}
}

func TestAccountSaysWhatTheTokenLacks(t *testing.T) {
	const onlyClassic = ", and GitHub gives notifications only to classic ones"
	for name, c := range map[string]struct {
		token, header, list string
		want                forge.Account
	}{
		"repo":                   {header: "X-OAuth-Scopes: read:org, repo\n"},
		"notifications alone":    {header: "X-OAuth-Scopes: notifications, public_repo\n", want: forge.Account{Limits: model.NoPrivateThreads}},
		"a part of repo":         {header: "X-OAuth-Scopes: repo:status\n", want: forge.Account{MissingScopes: []string{"notifications"}}},
		"no scopes":              {header: "X-OAuth-Scopes: \n", want: forge.Account{MissingScopes: []string{"notifications"}}},
		"no header, and allowed": {list: "[]"},
		"no header, and refused": {list: "403 {}", want: forge.Account{Unfit: "is not a classic token" + onlyClassic}},
		"fine-grained":           {token: "github_pat_", list: "403 {}", want: forge.Account{Unfit: "is a fine-grained token" + onlyClassic}},
		"an app's":               {token: "ghu_", header: "X-OAuth-Scopes: \n", list: "403 {}", want: forge.Account{Unfit: "is a GitHub App's token" + onlyClassic}},
	} {
		t.Run(name, func(t *testing.T) {
			const expiry = "GitHub-Authentication-Token-Expiration: 2026-03-03 13:00:00 UTC\n"
			s := serve(t, answers{"/user": datedNoon + expiry + c.header + `{"id":7,"login":"bob"}`, "/notifications": c.list})
			got, err := github.NewInbox(s.url, c.token+token, forge.Person{}).Account(t.Context())
			c.want.Person, c.want.Token = forge.Person{ID: 7, Login: "bob"}, forge.Token{Now: noon, ExpiresAt: noon.Add(time.Hour)}
			wantEqual(t, got, err, c.want)
		})
	}
}

func TestAccountOfATokenThatCannotSayWhoseItIs(t *testing.T) {
	s := serve(t, answers{"/user": "403 {}"})
	got, err := github.NewInbox(s.url, "ghs_"+token, forge.Person{}).Account(t.Context())
	wantEqual(t, got, err, forge.Account{Unfit: "is a GitHub App's token, and GitHub gives notifications only to classic ones"})

	_, err = serve(t, answers{"/user": "401 {}"}).inbox().Account(t.Context())
	wantFault(t, err, rest.BadToken)
	_, err = serve(t, answers{"/user": `{"id":7}`, "/notifications": "429 {}"}).inbox().Account(t.Context())
	wantFault(t, err, rest.RateLimited)
}

func TestTeamsIncludeTheirParents(t *testing.T) {
	got, err := serve(t, answers{"/user/teams": `[
		{"id":2,"slug":"api","organization":{"id":9,"login":"acme"},"parent":{"id":1,"slug":"eng"}},
		{"id":1,"slug":"eng","organization":{"id":9,"login":"acme"},"parent":null}]`}).inbox().Teams(t.Context())
	wantEqual(t, got, err, []forge.Membership{
		{Team: forge.Team{ID: 2, Name: "api"}, OrgID: 9, Org: "acme"}, {Team: forge.Team{ID: 1, Name: "eng"}, OrgID: 9, Org: "acme"},
	})

	for _, refusal := range []string{"403 {}", "404 {}"} {
		got, err = serve(t, answers{"/user/teams": refusal}).inbox().Teams(t.Context())
		wantEqual(t, got, err, nil)
	}
}

func TestOpenPullsComeInWholePages(t *testing.T) {
	const item = `{"number":4,"title":"Add limits","repository_url":"https://x.example/api/v3/repos/acme/api","pull_request":{},"updated_at":"2026-03-03T12:00:00Z"}`
	s := serve(t, answers{
		"page=1&per_page=100&q=is%3Apr+is%3Aopen+archived%3Afalse+review-requested%3A%40me&sort=created": `{"total_count":200,"items":[` + item + `]}`,
		"page=2&":        `{"total_count":200,"items":[` + item + `]}`,
		"author%3A%40me": `{"incomplete_results":true,"items":[` + item + `]}`,
	})
	if last, err := s.inbox().OpenPulls(t.Context(), forge.AsReviewer, 2); err != nil || len(last.Pulls) != 1 || last.HasMore {
		t.Errorf("the last page is %+v, %v", last, err)
	}
	got, err := s.inbox().OpenPulls(t.Context(), forge.AsReviewer, 1)
	if err != nil || len(got.Pulls) != 1 || !got.HasMore || got.Total != 200 {
		t.Fatalf("got %+v, %v", got, err)
	}
	if n := got.Pulls[0]; n.ID != "" || n.Repo != (forge.Repo{FullName: "acme/api"}) || n.Thread.Kind != model.Pull || n.Thread.Number != 4 ||
		n.Reason != model.ReasonReviewRequested || n.UpdatedAt != noon {
		t.Errorf("got %+v", n)
	}
	_, err = s.inbox().OpenPulls(t.Context(), forge.AsAuthor, 1)
	wantFault(t, err, rest.Broken)
}

func TestMark(t *testing.T) {
	const (
		unread = `{"unread":true,"updated_at":"2026-03-03T11:00:00Z"}`
		read   = `{"unread":false,"updated_at":"2026-03-03T11:00:00Z"}`
		later  = `{"unread":true,"updated_at":"2026-03-03T11:00:01Z"}`
	)
	for name, c := range map[string]struct {
		mark          model.Mark
		current, done string
		want          []string
		hasNews       bool
	}{
		"read":                {mark: model.MarkedRead, current: unread, want: []string{"GET", "PATCH"}},
		"read already":        {mark: model.MarkedRead, current: read, want: []string{"GET"}},
		"read, with news":     {mark: model.MarkedRead, current: later, want: []string{"GET"}, hasNews: true},
		"done":                {mark: model.MarkedDone, current: read, done: "204 ", want: []string{"GET", "DELETE"}},
		"done, with news":     {mark: model.MarkedDone, current: later, want: []string{"GET"}, hasNews: true},
		"done, on an old one": {mark: model.MarkedDone, current: unread, done: "404 {}", want: []string{"GET", "DELETE", "PATCH"}},
		"unsubscribed":        {mark: model.MarkedUnsubscribed, want: []string{`PUT /api/v3/notifications/threads/5/subscription {"ignored":true}`}},
		"subscribed":          {mark: model.MarkedSubscribed, want: []string{`PUT /api/v3/notifications/threads/5/subscription {"ignored":false}`}},
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, answers{"GET": datedNoon + c.current, "PATCH": datedNoon + "205 ", "DELETE": datedNoon + c.done, "PUT": datedNoon + "{}"})
			got, err := s.inbox().Mark(t.Context(), forge.Notification{ID: "5", UpdatedAt: noon.Add(-time.Hour)}, c.mark)
			wantEqual(t, got, err, forge.Marked{HasNews: c.hasNews, At: noon})
			s.wantAsked(t, "/notifications/threads/5", len(c.want))
			for _, request := range c.want {
				s.wantAsked(t, request, 1)
			}
		})
	}
}

func TestMarkAsksNothingForAThreadThatIsNotInTheInbox(t *testing.T) {
	s := serve(t, nil)
	got, err := s.inbox().Mark(t.Context(), forge.Notification{}, model.MarkedDone)
	wantEqual(t, got, err, forge.Marked{})
	s.wantAsked(t, "", 0)
}
