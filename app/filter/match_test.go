package filter

import (
	"testing"

	"belfry/app/model"
)

// samplePull is carol's comment on a pull request by a bot, as a notification to user 7, whose team was asked.
func samplePull() Subject {
	facts := &Facts{
		Thread: model.Thread{
			Kind: model.Pull, Ref: "#12", Title: "Größere Rate Limits", State: model.Merged, BaseBranch: "release/2.0",
			Labels: model.LabelsOf([]string{"Needs Review", "area/Über"}), Repo: model.Repo{FullName: "Acme/tools/cli", Slug: "Acme@corp/tools~cli"},
		},
		Author: model.Person{Login: "Renovate[bot]", IsBot: true}, ForgeName: "Corp", ForgeKind: model.GitLab,
		Paths: model.PathsOf([]string{"billing/tax/vat.go", "web/app/[id]/page.tsx", "README.md"}, false),
	}
	return facts.OfEvent(model.Event{Kind: model.CommentCreated, Actor: model.Person{Login: "carol", UserID: 3}}).
		For(model.Recipient{UserID: 7, Reason: model.ReasonTeamMention, Team: "infra"})
}

func TestWhatMatches(t *testing.T) {
	t.Parallel()
	for want, texts := range map[Answer][]string{
		Yes: {
			"", "GRÖẞERE limits", `"rate limits"`, "#12", "nothing,rate", "-#1",
			"is:pr", "is:issue,pr", "is:closed is:merged", "is:unread", "-is:draft,failing",
			"repo:acme/tools/cli", "repo:acme@corp/tools~cli", "repo:cli", "repo:acme/**", "repo:c*", "org:acme", "org:acme@corp", "org:acme/tools", "forge:corp", "forge:gitlab",
			"author:renovate", "author:renovate[bot]", "actor:CAROL", "-actor:@me", `label:"needs review" label:AREA/über`,
			"path:billing/**", "path:billing", "path:tax/", "path:/bill*", "path:billing/t*", "path:*.go", "path:vat.go", "path:/README.md", "path:billing/*/v?t.go", "path:web/app/[id]", "-path:docs",
			"base:release/*", "base:**", "reason:team_mention", "event:comment:created", "team:infra", "team:acme/infra",
		},
		No: {
			"#1", `"limits rate"`, "rate nothing", "is:open", "is:issue", "-is:pr,issue", "is:bot",
			"repo:acme/*", "repo:tools", "repo:acme/cli", "org:acm", "org:tools", "forge:local", "forge:github",
			"author:reno", "author:carol", "author:@me", "label:needs", "label:area/*",
			"path:Billing/**", "path:billing/*", "path:bill", "path:/tax", "path:/*.go", "path:web/app/i", "-path:billing",
			"base:Release/*", "base:release", "base:*", "reason:watching", "event:pr:merged", "team:other/infra",
		},
	} {
		for _, text := range texts {
			if subject := samplePull(); mustParse(t, text).Match(&subject) != want {
				t.Errorf("%q: want the answer %d", text, want)
			}
		}
	}
}

func TestWhatAPersonSaysOnABotsThreadIsNotABots(t *testing.T) {
	t.Parallel()
	facts, isBot := samplePull().Facts, mustParse(t, "is:bot")
	for kind, want := range map[model.EventKind]Answer{model.CommentCreated: No, model.ReviewSubmitted: No, model.ReviewRequested: No, model.PullMerged: Yes, model.CheckFailed: Yes} {
		if subject := facts.OfEvent(model.Event{Kind: kind}); isBot.Match(&subject) != want {
			t.Errorf("%s: want the answer %d", kind, want)
		}
	}
}

func TestWhatIsNotKnownGivesMaybe(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name   string
		change func(*Subject)
		want   map[string]Answer
	}{
		{"a cut list", func(s *Subject) { s.Paths.IsCut = true }, map[string]Answer{"path:billing": Yes, "-path:billing": No, "path:docs": Maybe, "-path:docs": Maybe}},
		{"an outdated list", func(s *Subject) { s.Paths.Age = model.PathsOutdated }, map[string]Answer{"path:billing": Maybe, "path:billing is:issue": No, "is:pr": Yes}},
		{"an outdated list that will do", func(s *Subject) { s.Paths.Age, s.OldestPaths = model.PathsOutdated, model.PathsOutdated }, map[string]Answer{"path:billing": Yes}},
		{"no event", func(s *Subject) { s.Event = "" }, map[string]Answer{"actor:bob": Maybe, "-is:bot": Maybe, "is:bot,pr": Yes, "event:pr:merged is:open": No}},
	} {
		for text, want := range c.want {
			subject := samplePull()
			if c.change(&subject); mustParse(t, text).Match(&subject) != want {
				t.Errorf("%q with %s: want the answer %d", text, c.name, want)
			}
		}
	}
}
