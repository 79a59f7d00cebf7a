package github_test

import (
	"strings"
	"testing"

	"belfry/app/forge/rest"
)

const (
	hookURL     = "https://belfry.example/hooks/corp"
	olderEvents = `"member","membership","organization","team","team_add","repository","public","issues","issue_comment","pull_request",` +
		`"pull_request_review","pull_request_review_comment","release","status","check_run","check_suite","workflow_run"`
	basicEvents = olderEvents + `,"push","commit_comment","deployment_status"`
	allEvents   = basicEvents + `,"code_scanning_alert","secret_scanning_alert","discussion","discussion_comment","dependabot_alert"`
)

func TestAHookIsOutdatedIfItLacksEventsThatTheServerHas(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		events, version string
		want            bool
	}{
		"all":                        {allEvents, "", false},
		"everything":                 {`"*"`, "", false},
		"of an earlier Belfry":       {olderEvents, "3.7.2", true},
		"no alerts on github.com":    {basicEvents, "", true},
		"no alerts on a new server":  {basicEvents, "3.14.0", true},
		"no alerts on an old server": {basicEvents, "3.7.2", false},
	} {
		s := serve(t, answers{
			"/hooks?":     `[{"id": 1, "active": true, "config": {"url": "` + hookURL + `"}, "events": [` + c.events + `]}]`,
			"/deliveries": "[]", "/meta": `{"installed_version": "` + c.version + `"}`,
		})
		if got, err := s.Hook(t.Context(), "acme", hookURL, 0); err != nil || !got.Exists || got.IsOutdated != c.want {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAHookGetsAllTheEventsThatTheServerTakes(t *testing.T) {
	t.Parallel()
	const rejected = `422 {"message": "Validation Failed"}`
	for taken, requests := range map[string]int{allEvents: 1, strings.TrimSuffix(allEvents, `,"dependabot_alert"`): 2, basicEvents: 6} {
		s := serve(t, answers{"GET": "[]", "POST": rejected, "[" + taken + "]": "201 {}"})
		if err := s.CreateHook(t.Context(), "acme", hookURL, "secret"); err != nil {
			t.Error(err)
		}
		s.wantAsked(t, "POST", requests)
	}
	wantFault(t, serve(t, answers{"GET": "[]", "POST": rejected}).CreateHook(t.Context(), "acme", hookURL, "secret"), rest.Rejected)
}
