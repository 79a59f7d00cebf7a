package input_test

import (
	"strings"
	"testing"

	"belfry/app/input"
	"belfry/app/model"
)

func TestThreadAddressesInTheirUsualVariations(t *testing.T) {
	t.Parallel()
	for want, texts := range map[input.ThreadAddress][]string{
		{Host: "forge.example", Repo: "acme/api", Kind: model.Pull, Number: 12}: {
			"https://forge.example/acme/api/pull/12",
			"http://WWW.Forge.Example/acme/api/PULLS/12/",
			"forge.example/acme/api/pull/12/files?w=1#diff-100%",
			" <https://forge.example:443//acme/api/pull/12#issuecomment-7>.\r\n",
			"https://forge.example/acme/api/pull/12.diff",
			"https://forge.example/acme/api/pull/12/commits/abc/issues/3",
			"https://forge.example/acme/api/-/merge_requests/12/diffs#note_4",
			"(https://forge.example/acme/api/merge_requests/12)",
		},
		{Host: "localhost:3000", Repo: "git/acme/tools/issues", Kind: model.Issue, Number: 7}: {
			"localhost:3000/git/acme/tools/issues/issues/7", "http://localhost:3000/git/acme/tools/issues/-/work_items/7",
		},
		{Repo: "acme@corp/api", Kind: model.Pull, Number: 3}: {"/acme%40corp/api/pull/3", "acme@corp/api/pull/3", "acme@corp/api!3"},
		{Repo: "acme/api.js", Kind: model.Issue, Number: 3}:  {"acme/api.js#3", "acme/api.js #3", "/acme/api.js/issues/3#3"},
		{Repo: "acme/api", Kind: model.Release, Number: 2}:   {"/acme/api/releases/2"},
		{Repo: "acme/api", Kind: model.Release, Tag: "2"}:    {"/acme/api/releases/tag/2", "/acme/api/-/releases/2"},
		{Repo: "acme/api", Kind: model.Release, Tag: "x/v1"}: {"/acme/api/releases/tag/x%2Fv1", "/acme/api/releases/x/v1"},

		{Repo: "acme/api", Kind: model.Discussion, Number: 4}:                  {"/acme/api/discussions/4#discussioncomment-9"},
		{Repo: "acme/builds", Kind: model.Build, Number: 2}:                    {"/acme/builds/builds/2"},
		{Repo: "acme/api", Kind: model.Commit, Number: 1234567}:                {"/acme/api/commits/1234567"},
		{Repo: "acme/api", Kind: model.Commit, Page: "/commit/12ab34c"}:        {"/acme/api/commit/12AB34C#r1", "/acme/api/-/commit/12ab34c", "/acme/api/commits/12ab34c"},
		{Repo: "acme/api", Kind: model.Alert, Page: "/security/dependabot/5/"}: {"/acme/api/security/dependabot/5"},
		{Repo: "acme/api", Kind: model.Deployment, Page: "/actions/runs/77/"}:  {"/acme/api/actions/runs/77/job/3"},
	} {
		for _, text := range texts {
			if got, err := input.ParseThreadAddress("thread", text); err != nil || got != want {
				t.Errorf("%q: want %+v, got %+v, %v", text, want, got, err)
			}
		}
	}
	for _, text := range []string{
		"", "12", "https://forge.example/acme/api", "/acme/api/pulls", "/acme/api/pull/12x", "javascript:alert(1)",
		"/acme/api/pull/99999999999999999999", "/acme/api/pull/1?" + strings.Repeat("x", 5000),
	} {
		if got, err := input.ParseThreadAddress("thread", text); model.KindOf(err) != model.KindInvalid {
			t.Errorf("%.50q: want a refusal, got %+v", text, got)
		}
	}
}
