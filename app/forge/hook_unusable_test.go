package forge_test

import (
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func TestUnusedEventsChangeNothing(t *testing.T) {
	t.Parallel()
	onGitHubAndGitea(t, func(t *testing.T, f testForge) {
		f.WantTranslated(t, map[string]forgetest.Translation{
			"fields of other types": {Event: "package", Payload: `{"action": 1, "repository": []}`},
		})
	})
}

func TestBrokenPayloadsAreRefused(t *testing.T) {
	t.Parallel()
	onGitHubAndGitea(t, func(t *testing.T, f testForge) {
		f.WantRefused(t, map[string]forgetest.Refusal{
			"no event header":        {Payload: f.IssueJSON, Want: model.KindUnreadable},
			"empty body":             {Event: "issues", Payload: "", Want: model.KindUnreadable},
			"cut short":              {Event: "issues", Payload: `{"action": "opened", "issue": {`, Want: model.KindUnreadable},
			"a list":                 {Event: "issues", Payload: `[]`, Want: model.KindUnreadable},
			"a number as text":       {Event: "issues", Payload: `{"issue": {"number": "1"}}`, Want: model.KindUnreadable},
			"unused event, not JSON": {Event: "fork", Payload: `<html>`, Want: model.KindUnreadable},
			"null":                   {Event: "issues", Payload: `null`, Want: model.KindInvalid},
			"no repository":          {Event: "issues", Payload: merge(f.IssueJSON, `{"repository": null}`), Want: model.KindInvalid},
			"no issue":               {Event: "issues", Payload: merge(f.RepoJSON, `{"action": "opened"}`), Want: model.KindInvalid},
			"no release":             {Event: "release", Payload: merge(f.RepoJSON, `{"action": "published"}`), Want: model.KindInvalid},
			"no commit":              {Event: "status", Payload: merge(f.RepoJSON, `{"state": "failure"}`), Want: model.KindInvalid},
		})
	})
}
