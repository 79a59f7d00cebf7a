//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"belfry/app/apptest/hooktest"
	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/gitea"
	"belfry/e2e/rig"
)

func TestARelaysMissingEventIsAddedToGiteasWebhook(t *testing.T) {
	const api = "/api/admin/connections/corp"
	receiver := hooktest.New(t)
	g, b := gitea.Start(t), binary.Start(t, binary.Env{"WEBHOOK_ALLOWED_HOSTS": receiver.Host})
	repo, ids := g.CreateAcme()
	b.CreateUser("alice")
	b.API.Post("/api/admin/connections", rig.JSON{"name": "corp", "kind": "gitea", "url": g.URL, "token": g.Token})
	b.API.Put(fmt.Sprint(api, "/identities/", ids["alice"]), rig.JSON{"login": "alice", "forge_login": "alice"})
	b.API.Post(api+"/organizations/acme/hook", nil)

	type giteaHook struct {
		ID            int64
		Events        []string
		BranchFilter  string `json:"branch_filter"`
		Authorization string `json:"authorization_header"`
	}
	onlyHook := func(with ...string) giteaHook {
		t.Helper()
		var hooks []giteaHook
		g.API.Get("/orgs/acme/hooks").Into(&hooks)
		if len(hooks) != 1 || slices.ContainsFunc(with, func(event string) bool { return !slices.Contains(hooks[0].Events, event) }) {
			t.Fatalf("want one webhook with %v, got %+v", with, hooks)
		}
		return hooks[0]
	}
	g.API.Patch(fmt.Sprint("/orgs/acme/hooks/", onlyHook().ID), rig.JSON{
		"events": []string{"push", "wiki", "issues_only", "pull_request_review"}, "branch_filter": "{main,fix-*}", "authorization_header": "Bearer sample",
	})
	b.API.Post(api+"/sync", nil)

	relay := b.API.Post("/api/repos/acme@corp/api/hooks", rig.JSON{"url": receiver.URL, "content_type": "forge", "events": []string{"create"}}).Created().ID
	tab := browser.Start(t).Session(t, b.URL, browser.Options{})
	tab.SignIn("alice", binary.Password)
	tab.Go(fmt.Sprint("/webhooks/", relay))
	tab.WaitText("Gitea's webhook for acme does not send 1 event that this relay wants")
	tab.Audit()
	tab.Click(browser.Button("Add it on Gitea"))
	tab.WaitText("Updated the webhook on Gitea")
	tab.WaitGone(browser.Button("Add it on Gitea"))
	hook := onlyHook("create", "push", "wiki", "issues", "pull_request_review")
	if len(hook.Events) != 5 || hook.BranchFilter != "{main,fix-*}" || hook.Authorization != "Bearer sample" {
		t.Errorf("more than the event has changed: %+v", hook)
	}

	repo.CreateBranch("fix-typo")
	rig.Eventually(t, "the new branch to be relayed", func() bool {
		return slices.ContainsFunc(receiver.Requests(), func(r hooktest.Request) bool {
			return r.Header.Get("X-Gitea-Event") == "create" && strings.Contains(string(r.Body), "fix-typo")
		})
	})

	b.API.Post(api+"/organizations/acme/hook", nil)
	onlyHook("create", "wiki", "pull_request_sync")

	// Gitea takes every event that Belfry says it has.
	b.API.Post(api+"/sync", nil)
	all := b.API.Post("/api/orgs/acme@corp/hooks", rig.JSON{"url": receiver.URL, "content_type": "forge"}).Created().ID
	b.API.Post(fmt.Sprint("/api/hooks/", all, "/gap"), nil)
	onlyHook("delete", "fork", "package", "workflow_run", "workflow_job")
}
