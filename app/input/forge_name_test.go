package input_test

import (
	"testing"

	"belfry/app/input"
	"belfry/app/model"
)

func TestForgeNamesAsPeoplePasteThem(t *testing.T) {
	t.Parallel()
	gitea := model.WebhookOwner{Connection: model.Connection{Name: "corp", Kind: model.Gitea, URL: "https://example.com/git"}}
	gitlab := model.WebhookOwner{Connection: model.Connection{Name: "corp", Kind: model.GitLab, URL: "https://lab.example.com"}}
	acme := gitlab
	acme.Org = model.Org{Name: "acme", Slug: "acme@corp"}
	// An empty name means that the text is refused.
	for within, names := range map[model.WebhookOwner]map[string][]string{
		gitea: {
			"acme/api": {" acme/api/ ", "acme@corp/api", "https://EXAMPLE.com/git/acme/api/pulls/1#top", "example.com/git/acme/api.git", "git@example.com:acme/api.git", "ssh://git@example.com:2222/acme/api.git"},
			"acme":     {"acme", "acme@corp", "https://example.com/git/org/acme/teams"},
			"":         {"acme/tools/cli", "acme api", "acme/..", "acme@other/api", "https://other.example/acme/api", "https://example.com/git/", "/"},
		},
		gitlab: {
			"acme/tools/cli": {"acme/tools/cli", "acme@corp/tools~cli", "https://lab.example.com/acme/tools/cli/-/merge_requests/3"},
			"acme":           {"https://lab.example.com/groups/acme/-/issues"},
		},
		acme: {"acme/api": {"api", "acme/api"}, "acme": {"acme"}, "": {"umbrella/api", "https://lab.example.com/umbrella"}},
	} {
		for want, texts := range names {
			for _, text := range texts {
				if got, err := input.ParseForgeName("for", text, within); got != want || (err != nil) != (want == "") {
					t.Errorf("%q in %s gives %q, %v; want %q", text, within.Name(), got, err, want)
				}
			}
		}
	}
}
