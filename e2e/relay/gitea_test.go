//go:build e2e

package relay

import (
	"fmt"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
	"belfry/e2e/gitea"
	"belfry/e2e/rig"
)

func TestAPushToGiteaTriggersTheWebhookDaemonAfterItWasDown(t *testing.T) {
	const secret = "the sample secret of the daemon"
	daemon, forge := newDaemon(t, secret), gitea.Start(t)
	s := startSite(t, model.Gitea, forge.URL, daemon.host)
	addRelay := func(secret string) hook {
		return s.addHook(acmeRepo, rig.JSON{"url": daemon.hookURL(), "content_type": "forge", "secret": secret, "events": []string{"push", "issue_label"}})
	}
	daemon.serve()
	relay := addRelay(secret)
	if relay.Awaits == "" {
		t.Fatal("Belfry has heard of the repository before its first event")
	}
	var runs []string
	wantRun := func(run string) {
		t.Helper()
		runs = append(runs, run)
		relay.awaitDelivered(len(runs))
		daemon.wantRuns(runs)
	}
	wantRun("push refs/heads/belfry-ping " + strings.Repeat("0", 40))

	repo, _ := forge.CreateAcme()
	repo.CreateHook(s.inboundURL(), forgetest.Secret)
	daemon.Stop()
	commit := repo.Push("main")
	relay.awaitLog("the push to fail twice", func(log []apptest.WebhookDelivery) bool {
		return log[0].Event == "push" && log[0].Status == "pending" && log[0].Attempts >= 2
	})
	daemon.wantRuns(runs)
	daemon.serve()
	wantRun("push refs/heads/main " + commit)

	repo.API.Post("/tags", rig.JSON{"tag_name": "v1.0.0", "target": commit})
	wantRun("push refs/tags/v1.0.0 " + commit)

	label := repo.API.Post("/labels", rig.JSON{"name": "deploy", "color": "#00aa00"}).Created().ID
	repo.API.Post(fmt.Sprintf("/issues/%d/labels", repo.OpenIssue("Ship it", "")), rig.JSON{"labels": []int64{label}})
	wantRun("issue_label deploy")

	// Both relays send the next push to the same hook, and only one has its secret.
	stranger := addRelay("another sample secret")
	commit = repo.Push("main")
	refused := stranger.awaitLog("the push to be tried", func(log []apptest.WebhookDelivery) bool { return log[0].Event == "push" && log[0].Attempts > 0 })
	wantRun("push refs/heads/main " + commit)
	for _, delivery := range refused {
		// Some versions take a wrong signature for an error in the rule.
		if !strings.Contains(delivery.Summary, "403") && !strings.Contains(delivery.Summary, "500") {
			t.Errorf("under another secret: %+v", delivery)
		}
	}
	if !strings.Contains(daemon.Log(), "invalid payload signature") {
		t.Error("the daemon found no signature wrong")
	}
}
