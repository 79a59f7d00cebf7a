package connection_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

func TestStoryReleaseReachesItsWatchers(t *testing.T) {
	connectiontest.InEachWay(t, needs{forgetest.Releases}, func(_ *testing.T, s *story) {
		s.Watch("bob", "releases")
		s.Watch("carol", "issues")
		s.Happen(func() { s.Repo.Release("alice", "v1.2.0", "Faster search") })
		s.WantTold("bob", model.ReleasePublished, 1, "published v1.2.0: Faster search")
		s.WantInbox("carol")
	})
}

func TestStoryDiscussionReachesWatchersAndTheMentioned(t *testing.T) {
	connectiontest.InEachWay(t, needs{forgetest.Discussions}, func(_ *testing.T, s *story) {
		s.Watch("dave", "discussions")
		var discussion *forgetest.Discussion
		s.Happen(func() { discussion = s.Repo.Discuss("alice", "Drop XML?", "What do you think, @bob?") })
		s.WantLine("dave", "alice started discussion #1: Drop XML?", "watching", 1)
		s.WantLine("bob", "alice started discussion #1: Drop XML?", "mentioned", 1)
		s.WantMails("bob", 1)

		s.Happen(func() { discussion.Comment("bob", "Ask @carol.") })
		s.WantLine("carol", "bob mentioned you in #1: Drop XML?", "mentioned", 1)
		s.WantLine("alice", "bob commented on #1: Drop XML?", "author", 1)
	})
}

func TestStoryMentionOnACommitIsTold(t *testing.T) {
	connectiontest.InEachWay(t, needs{forgetest.CommitComments}, func(_ *testing.T, s *story) {
		s.Watch("dave")
		s.Happen(func() { s.Repo.Push("alice", "Tidy").Comment("carol", "Was this meant, @bob?") })
		s.WantTold("bob", model.CommentCreated, 1, "carol mentioned you in commit "+s.Repo.Head().SHA[:7])
		s.WantMails("bob", 1)
		s.WantInbox("dave")
	})
}

func TestStoryDeploymentAsksThoseWhoMayApproveIt(t *testing.T) {
	connectiontest.InEachWay(t, needs{forgetest.Deployments}, func(_ *testing.T, s *story) {
		s.Watch("dave")
		s.Happen(func() { s.Repo.Deploy("bob", "production", "bob", "carol") })
		for _, login := range []string{"bob", "carol"} {
			s.WantTold(login, model.DeploymentRequested, 1, "A deployment to production waits for approval from you")
			s.WantMails(login, 1)
		}
		s.WantInbox("alice")
		s.WantInbox("dave")
	})
}

func TestStoryAlertReachesOnlyAdministratorsAndKeepsNoSecret(t *testing.T) {
	t.Parallel()
	for _, kind := range []forgetest.Feature{forgetest.DependencyAlerts, forgetest.CodeAlerts, forgetest.SecretAlerts} {
		t.Run(string(kind), func(t *testing.T) {
			receiver := hooktest.New(t)
			connectiontest.InEachWay(t, needs{kind}, func(t *testing.T, s *story) {
				s.Repo.Grant(forgetest.Maintainer, "carol")
				s.Sync().Want(http.StatusOK)
				s.Watch("bob")
				hook := s.As("alice").In("acme@corp/api").AddWebhook(receiver.URL, apptest.JSON{"events": []string{"*"}})
				s.Happen(func() { s.Repo.Alert(kind, "Something is exposed") })

				title := "Something is exposed"
				if kind == forgetest.SecretAlerts && s.Forge.Kind == model.GitLab {
					title = "A secret was detected" // GitLab's own title may hold it.
				}
				line := s.WantTold("alice", model.AlertOpened, 1, title)
				s.WantTold("carol", model.AlertOpened, 1)
				s.WantInbox("bob")
				s.As("bob").Try(http.MethodGet, fmt.Sprint(apptest.Notifications, "/threads/", line.ThreadID, "/subscription"), nil).Want(http.StatusNotFound)
				if sent := hook.Deliveries(); len(sent) != 1 || sent[0].Event != "ping" {
					t.Errorf("the webhook got %+v", sent)
				}
				s.Sync().Want(http.StatusOK)
				if mail := s.WantMail("alice", 1, title); strings.Contains(fmt.Sprint(mail)+s.Log(), forgetest.LeakedSecret) {
					t.Error("the secret is in the mail or the log")
				}
				wantStored(s, title, true)
				wantStored(s, forgetest.LeakedSecret, false)
			}, apptest.Receivers(receiver))
		})
	}
}

// wantStored looks for a text in the database's files, which also hold rows that have been deleted.
func wantStored(s *story, text string, want bool) {
	s.T.Helper()
	files, err := filepath.Glob(s.Config.DB + "*")
	s.Must(err)
	isStored := false
	for _, file := range files {
		data, err := os.ReadFile(file)
		s.Must(err)
		isStored = isStored || bytes.Contains(data, []byte(text))
	}
	if isStored != want {
		s.T.Errorf("%q is stored: %t", text, isStored)
	}
}
