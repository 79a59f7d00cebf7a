//go:build e2e

package e2e

import (
	"fmt"
	"strings"

	"belfry/e2e/rig"
)

// Carol writes the pull request, bob merges it, and dave watches builds. Alice, who mends main, has no part in the failure.
func (s *giteaStory) redMain() {
	s.watch("dave", "builds")
	s.repo.As("carol").OpenPull("limits", "Add rate limits", "")
	s.wantReviews("carol", "waiting_on_you: #1")

	var merge string
	const title, merged = ": Add rate limits (#1)", "bob merged #1: Add rate limits"
	s.step(func() {
		merge = s.repo.As("bob").Merge(1)
		s.forge.AwaitWebhook("push", merge)
	}, func() { s.wantMailed("carol", merged) })

	failing := "main has been failing since " + merge[:7] + " (ci/test)" + title
	s.step(func() {
		s.repo.SetStatus(merge, "ci/lint", "success")
		s.repo.SetStatus(merge, "ci/test", "failure")
	}, func() {
		s.wantInbox("carol", failing+" ×1", merged+" ×1")
		s.wantMailed("carol", merged, failing)
		for _, login := range []string{"bob", "dave"} {
			s.wantInbox(login, failing+" ×1")
			s.wantMailed(login, failing)
		}
		for _, login := range []string{"bob", "carol", "dave"} {
			s.wantReviews(login, "red_branches: main, from #1, pushed by bob")
		}
	})
	if text := s.mail.To("bob@example.com")[0].Text; !strings.Contains(text, "https://ci.example.com/"+merge) {
		s.t.Errorf("bob's mail has no link to the log: %s", text)
	}

	const fixed = "main passes again" + title
	s.step(func() {
		fix := s.pushToMain("alice")
		s.repo.SetStatus(fix, "ci/lint", "success")
		s.repo.SetStatus(fix, "ci/test", "success")
	}, func() {
		s.wantInbox("carol", fixed+" ×2", merged+" ×1")
		s.wantMailed("carol", merged, failing, fixed)
		for _, login := range []string{"bob", "dave"} {
			s.wantInbox(login, fixed+" ×2")
			s.wantMailed(login, failing, fixed)
			s.wantReviews(login)
		}
		s.wantInbox("alice")
		s.wantMailed("alice")
	})
}

func (s *giteaStory) pushToMain(login string) string {
	sha := s.repo.As(login).Push("main")
	s.forge.AwaitWebhook("push", sha)
	return sha
}

func (s *giteaStory) olderWebhook() {
	isOutdated := func() []string {
		var orgs struct {
			Items []struct {
				IsOutdated bool `json:"hook_outdated"`
			}
		}
		s.belfry.API.Get("/api" + corpPage + "/organizations").Into(&orgs)
		return []string{fmt.Sprint(orgs.Items)}
	}
	s.await("whether the new webhook is outdated", isOutdated, []string{"[{false}]"})
	var hooks []rig.Created
	s.forge.API.Get("/orgs/" + s.org + "/hooks").Into(&hooks)
	s.forge.API.Patch(fmt.Sprint("/orgs/", s.org, "/hooks/", hooks[0].ID), rig.JSON{"events": []string{"issues", "pull_request", "release", "status", "repository"}})
	s.syncNow()
	s.await("whether the older webhook is outdated", isOutdated, []string{"[{true}]"})

	s.updateWebhook()
	s.syncNow()
	s.await("whether the updated webhook is outdated", isOutdated, []string{"[{false}]"})
	// No pull request says who pushed this. It takes the push event, or else the repository's feed.
	s.step(func() { s.repo.SetStatus(s.pushToMain("carol"), "ci/test", "failure") }, func() {
		s.wantReviews("carol", "red_branches: main, pushed by carol")
		s.wantMailed("carol", "main has been failing")
	})
}
