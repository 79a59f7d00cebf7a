package connection_test

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
)

func TestStoryAFolderIsFollowedThoughTheForgeIsAPushAhead(t *testing.T) {
	connectiontest.InWays(t, forgetest.ByWebhook, nil, func(t *testing.T, s *connectiontest.Story) {
		s.As("bob").AddRule("path:billing/", "follow")
		s.As("carol").AddRule("path:docs/", "follow")
		var pull *forgetest.Thread
		oneByOne := func(first, second func()) {
			deliveries := s.Forge.Capture(first)
			s.Jump(2 * time.Second)
			for _, delivery := range append(deliveries, s.Forge.Capture(second)...) {
				delivery.Send()
				s.Settle()
			}
			s.Advance(time.Minute)
		}
		oneByOne(func() { pull = s.Repo.OpenPullChanging("alice", "Tax", "billing/tax.go").Comment("dave", "Hm") }, func() { pull.PushChanging("alice", "billing/vat.go") })
		s.WantPull("bob", "dave commented on #1: Tax", "watching", 2)
		s.WantInbox("carol")
		oneByOne(func() { pull.PushChanging("alice", "docs/a.md") }, func() { pull.PushChanging("alice", "docs/b.md") })
		s.WantPull("carol", "alice opened pull request #1: Tax", "watching", 1)
	})
}

func TestStoryAFormerHeadsPathsSilenceNothing(t *testing.T) {
	connectiontest.InEachWay(t, nil, func(t *testing.T, s *connectiontest.Story) {
		s.Watch("bob")
		s.As("bob").AddRule("is:pr -path:billing/", "done", apptest.JSON{"even_addressed": true})
		var pull *forgetest.Thread
		s.Happen(func() { pull = s.Repo.OpenPullChanging("alice", "Tax", "docs/a.md") })
		s.WantInbox("bob")
		s.Happen(func() { pull.PushChanging("alice", "billing/tax.go").Ask("alice", "bob") })
		s.WantPull("bob", "alice asked you to review #1: Tax", "review_requested", 2)
		s.WantMails("bob", 1)
	})
}

func TestStoryARuleAboutPathsThatCannotBeReadDoesNotApply(t *testing.T) {
	connectiontest.InWays(t, forgetest.ByWebhook, nil, func(t *testing.T, s *connectiontest.Story) {
		s.Watch("bob")
		s.As("bob").AddRule("is:pr -path:billing/", "done")
		s.Watch("carol")
		s.As("carol").AddRule("path:billing/", "immediate")
		s.As("carol").AddRule("author:alice", "done")
		s.As("dave").AddRule("path:billing/", "follow")
		failPaths(s, forgetest.Forbidden)
		s.Happen(func() { s.Repo.OpenPullChanging("alice", "Tax", "billing/tax.go") })
		s.Advance(s.Config.BatchQuiet)
		s.WantMails("bob", 1)
		s.WantMails("carol", 0)
		s.WantInbox("carol")
		s.As("dave").Get(apptest.Notifications+"/explanation?thread=/acme@corp/api/pull/1").Want(http.StatusOK, "“path:billing/” may match", "has not read which files")
	})
}

func TestStoryLatePathsTakeNothingNewerToDone(t *testing.T) {
	connectiontest.InEachWay(t, nil, func(t *testing.T, s *connectiontest.Story) {
		s.Watch("bob")
		s.As("bob").AddRule("actor:carol", "inbox_only")
		s.As("bob").AddRule("path:docs/", "done")
		s.Happen(func() { s.Repo.OpenPullChanging("alice", "Typo", "docs/a.md").Comment("carol", "Stop") })
		if line := s.WantInbox("bob", s.Say("carol commented on #1: Typo"))[0]; !line.Unread {
			t.Errorf("got %+v", line)
		}
	})
}

func TestStoryALabelThatArrivesBeforeTheOpeningTellsOnce(t *testing.T) {
	connectiontest.InWays(t, forgetest.ByWebhook, nil, func(t *testing.T, s *connectiontest.Story) {
		s.As("bob").AddRule("label:security", "follow")
		var issue *forgetest.Thread
		opening := s.Forge.Capture(func() { issue = s.Repo.OpenIssue("alice", "Leak", "") })
		s.Jump(2 * time.Minute)
		s.Happen(func() { issue.Label("carol", "security") })
		s.WantLine("bob", "alice opened issue #1: Leak", "watching", 1)
		for _, delivery := range opening {
			delivery.Send()
		}
		s.WantLine("bob", "alice opened issue #1: Leak", "watching", 1)
	})
}

func TestStoryLatePathsBringNothingOlderThanWhatSomeoneHasSeen(t *testing.T) {
	connectiontest.InWays(t, forgetest.ByWebhook, nil, func(t *testing.T, s *connectiontest.Story) {
		for _, login := range []string{"bob", "carol", "dave"} {
			s.As(login).AddRule("path:billing/", "follow")
		}
		failPaths(s, forgetest.ServerError)
		s.Happen(func() {
			s.Repo.OpenPullChanging("alice", "Tax", "billing/a.go").Comment("alice", "Ready").Ask("alice", "bob").Comment("dave", "Seen").Merge("dave")
		})
		s.Forge.Mend()
		s.Advance(5 * time.Minute)
		s.WantPull("bob", "dave merged #1: Tax", "review_requested", 3)
		s.WantPull("carol", "dave merged #1: Tax", "watching", 4)
		s.WantInbox("dave")
	})
}

func TestStoryWhoeverAddsALabelIsNotToldWhenThePathsHaveBeenRead(t *testing.T) {
	connectiontest.InWays(t, forgetest.ByWebhook, nil, func(t *testing.T, s *connectiontest.Story) {
		s.As("bob").AddRule("label:security path:billing/", "follow")
		s.As("dave").AddRule("label:security path:billing/", "follow")
		s.Happen(func() {
			s.Repo.OpenPullChanging("alice", "Tax", "billing/a.go").PushChanging("dave", "billing/b.go").Label("bob", "security")
		})
		s.WantInbox("bob")
		s.WantPull("dave", "alice opened pull request #1: Tax", "watching", 1)
	})
}

func TestStoryAFollowerWhomTheOpeningMentionsIsToldOnceThoughItsLabelComesFirst(t *testing.T) {
	connectiontest.InWays(t, forgetest.ByWebhook, nil, func(t *testing.T, s *connectiontest.Story) {
		s.As("bob").AddRule("label:security", "follow")
		var issue *forgetest.Thread
		opening := s.Forge.Capture(func() { issue = s.Repo.OpenIssue("alice", "Leak", "@bob?") })
		s.Happen(func() { issue.Label("alice", "security") })
		for _, delivery := range opening {
			delivery.Send()
		}
		s.WantLine("bob", "alice opened issue #1: Leak", "mentioned", 1)
	})
}

func TestStoryAFollowedPullRequestIsFollowedWhileItsNewPathsCannotBeRead(t *testing.T) {
	connectiontest.InWays(t, forgetest.ByWebhook, nil, func(t *testing.T, s *connectiontest.Story) {
		s.As("bob").AddRule("path:billing/", "follow")
		var tax, gone *forgetest.Thread
		s.Happen(func() { gone = s.Repo.OpenPullChanging("alice", "Gone", "billing/old.go") })
		s.Happen(func() { gone.PushChanging("alice", "docs/a.md").Comment("alice", "Moved").Merge("alice") })
		s.Happen(func() { tax = s.Repo.OpenPullChanging("alice", "Tax", "billing/tax.go") })
		s.Advance(time.Second)
		failPaths(s, forgetest.Forbidden)
		s.Happen(func() { tax.PushChanging("alice", "billing/vat.go").Comment("alice", "Done").Merge("carol") })
		lines := s.Inbox("bob").Items
		if len(lines) != 2 || lines[0].Count != 3 || lines[1].Event == "pr:merged" {
			t.Errorf("want all of Tax, and not the merge of Gone, got %+v", lines)
		}
	})
}
