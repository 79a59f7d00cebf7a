package connection_test

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

func failPaths(s *connectiontest.Story, fault forgetest.Fault) {
	if s.Forge.Kind == model.GitLab {
		s.Forge.Fail("/diffs", fault)
	} else {
		s.Forge.Fail("/files", fault)
	}
}

func TestStoryAFolderIsFollowedFromTheOpeningOrFromALaterPush(t *testing.T) {
	connectiontest.InEachWay(t, nil, func(t *testing.T, s *connectiontest.Story) {
		s.As("bob").AddRule("path:billing/**", "follow")
		s.As("dave").AddRule("path:billing/** event:pr:merged", "follow")
		var tax, search *forgetest.Thread
		s.Happen(func() {
			tax = s.Repo.OpenPullChanging("alice", "Tax", "README.md", "billing/tax.go")
			search = s.Repo.OpenPullChanging("alice", "Search", "search/index.go")
		})
		s.WantPull("bob", "alice opened pull request #1: Tax", "watching", 1)

		s.Happen(func() { search.PushChanging("alice", "search/index.go", "billing/plans.go") })
		s.Happen(func() { search.PushChanging("alice", "billing/plans.go") })
		lines := s.WantInbox("bob", s.Say("alice opened pull request #2: Search"), s.Say("alice opened pull request #1: Tax"))
		if lines[0].Count != 1 {
			t.Errorf("bob was told %d times", lines[0].Count)
		}
		s.WantInbox("dave")

		s.Happen(func() { tax.PushChanging("alice", "billing/vat.go").Merge("carol") })
		s.WantPull("dave", "carol merged #1: Tax", "watching", 1)
	})
}

func TestStoryALabelIsFollowedOnce(t *testing.T) {
	connectiontest.InEachWay(t, nil, func(t *testing.T, s *connectiontest.Story) {
		s.As("bob").AddRule("label:security", "follow")
		s.As("bob").AddRule("label:security", "immediate")
		var issue *forgetest.Thread
		s.Happen(func() { issue = s.Repo.OpenIssue("alice", "Leak", "") })
		s.WantInbox("bob")
		s.Happen(func() { issue.Label("carol", "Security") })
		s.WantMail("bob", 1, "Leak", "your rule “label:security” follows this thread")
		s.Happen(func() { issue.Unlabel("carol", "Security") })
		s.Happen(func() { issue.Label("carol", "Security") })
		s.WantLine("bob", "alice opened issue #1: Leak", "watching", 1)
	})
}

func TestALabelIsFollowedOnAThreadFromBeforeTheConnection(t *testing.T) {
	connectiontest.OnEachForge(t, func(t *testing.T, w connectiontest.World) {
		w.Repo.Grant(forgetest.Member, "bob", "carol")
		issue, labelled := w.Repo.OpenIssue("alice", "Leak", ""), w.Repo.OpenIssue("alice", "Old leak", "").Label("alice", "security")
		w.Advance(time.Hour)
		w.Connect("bob", "carol")
		w.As("bob").AddRule("label:security", "follow")
		w.As("carol").AddRule("is:issue", "follow")
		issue.Label("alice", "security")
		labelled.Assign("alice", "alice")
		w.Settle()
		w.WantLine("bob", "alice opened issue #1: Leak", "watching", 1)
		w.WantInbox("carol")
	})
}

func TestStoryRulesAboutPathsDecideOnceThoseAreRead(t *testing.T) {
	connectiontest.InEachWay(t, nil, func(t *testing.T, s *connectiontest.Story) {
		s.Watch("bob")
		s.As("bob").Prefer("pr:opened", "email", "immediate")
		s.As("bob").AddRule("path:docs/", "done")
		s.Watch("carol")
		s.As("carol").AddRule("path:billing/", "immediate")
		s.As("carol").AddRule("is:pr", "done")
		s.Happen(func() {
			s.Repo.OpenPullChanging("alice", "Typo", "docs/a.md")
			s.Repo.OpenPullChanging("alice", "Tax", "billing/tax.go")
		})
		for _, login := range []string{"bob", "carol"} {
			s.WantPull(login, "alice opened pull request #2: Tax", "watching", 1)
			s.WantMail(login, 1, "Tax")
			s.As(login).Get(apptest.Notifications+"?box=done").Want(http.StatusOK, "Typo")
		}
	})
}

func TestStoryOnlyWhatIsNotAddressedWaitsForPathsAndNotForLong(t *testing.T) {
	connectiontest.InWays(t, forgetest.ByWebhook, nil, func(t *testing.T, s *connectiontest.Story) {
		s.Watch("bob")
		s.As("bob").Prefer("pr:opened", "email", "immediate")
		s.As("bob").AddRule("path:docs/", "inbox_only")
		s.As("carol").AddRule("path:docs/", "inbox_only", apptest.JSON{"even_addressed": true})
		s.As("dave").AddRule("path:docs/", "follow")
		failPaths(s, forgetest.ServerError)
		s.Happen(func() { s.Repo.OpenPullChanging("alice", "Typo", "docs/a.md").Ask("alice", "carol") })

		s.WantMails("carol", 1)
		s.WantPull("bob", "alice opened pull request #1: Typo", "watching", 1)
		s.WantDelivery("bob", "email", "pending", "Waits for the list of changed files")
		s.Advance(model.PathWait)
		s.WantMails("bob", 1)
		s.WantInbox("dave")

		s.Restart()
		s.Forge.Mend()
		s.Advance(5 * time.Minute)
		s.WantPull("dave", "alice opened pull request #1: Typo", "watching", 1)
	})
}

func TestStoryPastTheForgesLimitOfPathsNobodyIsLeftUntold(t *testing.T) {
	connectiontest.InWays(t, forgetest.ByWebhook, nil, func(t *testing.T, s *connectiontest.Story) {
		s.Forge.UseRealPages()
		s.As("bob").AddRule("path:billing/", "follow")
		s.Watch("carol")
		s.As("carol").AddRule("-path:billing/", "done")
		paths := model.Map(forgetest.ManyFiles(model.MaxPaths+1), func(f model.ChangedFile) string { return f.Path })
		s.Happen(func() { s.Repo.OpenPullChanging("alice", "Reformat", paths...) })
		s.WantPull("bob", "alice opened pull request #1: Reformat", "watching", 1)
		s.WantPull("carol", "alice opened pull request #1: Reformat", "watching", 1)
	})
}

func TestStoryARuleOfSomeoneWithoutAccessNeitherTellsThemNorCostsARequest(t *testing.T) {
	connectiontest.InEachWay(t, nil, func(t *testing.T, s *connectiontest.Story) {
		s.AddUser("mallory").AddRule("path:billing/", "follow")
		s.As("mallory").AddRule("label:security", "follow")
		s.Admin().Put(s.IdentityAPI("mallory"), apptest.JSON{"login": "mallory"})
		s.Happen(func() { s.Repo.OpenPullChanging("alice", "Tax", "billing/tax.go").Label("alice", "security") })
		s.WantInbox("mallory")
		if calls := s.Forge.Calls("/files") + s.Forge.Calls("/diffs"); calls > 0 {
			t.Errorf("the paths were asked for %d times", calls)
		}
	})
}
