package ingest_test

import (
	"fmt"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/personaltest"
	"belfry/app/model"
)

func TestAReplyIsOneFactWithItsWebhookItsCatchUpAndItsPoll(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		kind    model.ForgeKind
		version string
	}{"github": {kind: model.GitHub}, "gitea": {kind: model.Gitea}, "gitlab": {kind: model.GitLab}, "gitlab 17": {model.GitLab, "17.11.2"}} {
		for _, isWebhookFirst := range []bool{true, false} {
			t.Run(fmt.Sprint(name, ", webhook first: ", isWebhookFirst), func(t *testing.T) {
				t.Parallel()
				w := personaltest.NewWorld(t, c.kind)
				w.Forge.BecomeOldGitLab(c.version)
				w.Connect("alice", "bob")
				bob := w.Join("bob")
				pull := w.Repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob")
				for _, event := range []string{"REQUEST_CHANGES", "APPROVE"} {
					w.Pass(10 * time.Minute)
					send := func() {
						bob.Post(connectiontest.RepoAPI+"/pulls/1/reviews", apptest.JSON{"event": event, "body": "My " + event, "head_sha": pull.Head().SHA})
					}
					if isWebhookFirst {
						send()
						continue
					}
					for _, late := range w.Forge.Capture(send) {
						w.Jump(10 * time.Second)
						late.Send()
					}
				}
				w.Sync()
				bob.Poll()
				w.WantRows("reviews", 2)
				if c.kind == model.GitLab { // Each text follows its verdict as a comment.
					w.WantPull("alice", "bob commented on #1: Add rate limits", "author", 4)
				} else {
					w.WantPull("alice", "bob approved #1: Add rate limits", "author", 2)
				}
			})
		}
	}
}
