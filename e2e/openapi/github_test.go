//go:build e2e

package openapi

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// knownDepartures are the faults that are meant. Each must still be found, so that none outlives its reason.
var knownDepartures = []struct {
	why, only string
	faults    []string
}{
	{why: "These are no part of the REST API.", faults: []string{
		"POST /api/graphql: is not described",
		"POST /login/oauth/access_token: is not described",
	}},
	{why: "GitHub redirects a repository's former name to this path. No described call finds one by its id.", faults: []string{
		"GET /repositories/N: is not described",
	}},
	{why: "GitHub gives null for subjects such as workflow runs, whatever the description says. Belfry must bear that.", faults: []string{
		"GET /notifications: answer 200 /N/subject/url: got null, want string",
		"GET /notifications: answer 200 /N/subject/latest_comment_url: got null, want string",
		"GET /notifications/threads/{thread_id}: answer 200 /subject/url: got null, want string",
		"GET /notifications/threads/{thread_id}: answer 200 /subject/latest_comment_url: got null, want string",
	}},
	{why: "This call has an old copy of the schema of an installation, whose account must be a user and an enterprise at once.", faults: []string{
		"GET /app/installations: answer 200 /N/account: got object, want null",
		"GET /app/installations: answer 200 /N/permissions: has the unknown field discussions",
	}},
	{why: "The answer is described in two halves. These fields are in the second, and the check allows the first no others.", faults: []string{
		"POST /app-manifests/{code}/conversions: answer 201: has the unknown field client_secret",
		"POST /app-manifests/{code}/conversions: answer 201: has the unknown field pem",
		"POST /app-manifests/{code}/conversions: answer 201: has the unknown field webhook_secret",
	}},
	{why: "The stand-in is an Enterprise Server, and only those have a version.", only: dotCom, faults: []string{
		"GET /meta: answer 200: has the unknown field installed_version",
	}},
	{why: "Belfry asks every server to hide the secret, and does not read it from one that cannot.", only: enterprise, faults: []string{
		"GET /repos/{owner}/{repo}/secret-scanning/alerts: parameter hide_secret: is not described",
	}},
}

// reached has the calls that the stories must make, each with the paths below it. A new call of the adapter belongs in a story, and here.
var reached = map[string]string{
	"DELETE /notifications/threads/{thread_id}":               "",
	"GET /app/hook/config":                                    "",
	"GET /app/hook/deliveries":                                "",
	"GET /app/installations":                                  "",
	"PATCH /app/hook/config":                                  "",
	"POST /app-manifests/{code}/conversions":                  "",
	"POST /app/hook/deliveries/{delivery_id}/attempts":        "",
	"POST /app/installations/{installation_id}/access_tokens": "",
	"GET /notifications":                                      "/threads/{thread_id}",
	"GET /orgs/{org}":                                         "/hooks /hooks/{hook_id}/deliveries /members /repos /teams /teams/{team_slug}/members",
	"GET /repos/{owner}/{repo}": `/actions/runs /actions/runs/{run_id} /actions/runs/{run_id}/pending_deployments /activity /branches/{branch}
		/code-scanning/alerts /collaborators /collaborators/{username}/permission /teams /comments /commits /commits/{commit_sha}/comments /commits/{ref}/check-runs /commits/{ref}/status
		/dependabot/alerts /issues /issues/{issue_number} /issues/{issue_number}/timeline /pulls /pulls/{pull_number} /pulls/{pull_number}/comments
		/pulls/{pull_number}/files /releases /releases/{release_id} /secret-scanning/alerts /subscribers`,
	"GET /meta":          "",
	"GET /search/issues": "",
	"GET /user":          "/emails /memberships/orgs /teams",
	"PATCH /notifications/threads/{thread_id}":                  "",
	"PATCH /orgs/{org}/hooks/{hook_id}":                         "",
	"POST /orgs/{org}/hooks":                                    "",
	"POST /repos/{owner}/{repo}/issues/{issue_number}/comments": "",
	"POST /repos/{owner}/{repo}/pulls/{pull_number}/reviews":    "",
	"PUT /notifications/threads/{thread_id}/subscription":       "",
}

func TestGitHubsDescription(t *testing.T) {
	exchanges := slices.Concat(
		record(t, "a team", teamStory), record(t, "a sign-in", signInStory),
		record(t, "an own token", ownTokenStory), record(t, "refusals", refusalStory), record(t, "replies", replyStory),
		record(t, "an App", appStory),
	)
	for _, name := range []string{dotCom, enterprise} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := load(t, name)
			byCall, faults := map[string][]exchange{}, map[string]bool{}
			for _, e := range exchanges {
				call, found := d.faults(e)
				byCall[call] = append(byCall[call], e)
				for _, fault := range found {
					faults[fault] = true
				}
			}
			t.Logf("checked %d requests and their answers, of %d calls", len(exchanges), len(byCall))
			wantOnlyKnownDepartures(t, name, faults)
			wantReached(t, byCall)
			wantMistakesFound(t, d, byCall)
		})
	}
}

func wantOnlyKnownDepartures(t *testing.T, name string, faults map[string]bool) {
	for _, known := range knownDepartures {
		for _, fault := range known.faults {
			if known.only != "" && known.only != name {
				continue
			}
			if !faults[fault] {
				t.Errorf("no longer a departure: %s (%s)", fault, known.why)
			}
			delete(faults, fault)
		}
	}
	for _, fault := range slices.Sorted(maps.Keys(faults)) {
		t.Error(fault)
	}
}

func wantReached(t *testing.T, byCall map[string][]exchange) {
	for call, below := range reached {
		for _, rest := range append(strings.Fields(below), "") {
			if !slices.ContainsFunc(byCall[call+rest], func(e exchange) bool { return e.status/100 == 2 }) {
				t.Errorf("no story succeeds in calling %s%s", call, rest)
			}
		}
	}
}
