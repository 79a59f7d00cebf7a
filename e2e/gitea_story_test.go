//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest/smtptest"
	"belfry/e2e/binary"
	"belfry/e2e/gitea"
	"belfry/e2e/rig"
)

// giteaStory is a Belfry of its own, connected to an organization of its own on a Gitea that others share.
// Alice owns that and its repository api. Bob, carol and dave may write to it, and all four are linked.
type giteaStory struct {
	giteaTeam
	org       string
	isStopped bool // Belfry is stopped for each step
}

// Each story is told twice, and must end the same whether webhooks or catch-up bring it.
func TestGiteaThreadsAsTheyStandNow(t *testing.T) {
	forge := gitea.Start(t, "[api]\nMAX_RESPONSE_ITEMS = 2", "[service]\nAUTO_WATCH_NEW_REPOS = false")
	ids := map[string]int64{}
	for _, login := range []string{"alice", "bob", "carol", "dave"} {
		ids[login] = forge.CreateUser(login)
	}
	token := forge.CreateToken("alice", "belfry", "read:repository", "read:issue", "write:organization")
	for i, story := range []struct {
		name string
		tell func(*giteaStory)
	}{
		{"a dismissal", (*giteaStory).dismissal},
		{"a push after a request for changes", (*giteaStory).pushAfterReview},
		{"draft to ready", (*giteaStory).draftToReady},
		{"main goes red and green", (*giteaStory).redMain},
		{"a release, a failed check, a label and deletions", (*giteaStory).releaseCheckAndDeletions},
		{"rules follow a folder and a late label, within access", (*giteaStory).followRules},
		{"an older webhook", (*giteaStory).olderWebhook},
	} {
		for _, mode := range []string{"running", "stopped"} {
			t.Run(story.name+"/"+mode, func(t *testing.T) {
				s := &giteaStory{giteaTeam: giteaTeam{t: t, forge: forge.In(t), mail: smtptest.New(t)}, org: fmt.Sprint(mode, i), isStopped: mode == "stopped"}
				s.connect(token, ids)
				story.tell(s)
			})
		}
	}
}

func (s *giteaStory) connect(token string, ids map[string]int64) {
	s.forge.CreateOrg("alice", s.org)
	s.forge.CreateTeam(s.org, "staff", "bob", "carol", "dave")
	s.repo = s.forge.CreateRepo(s.org, "api", true).As("alice")
	s.belfry = binary.Start(s.t, binary.Env{
		"SMTP_URL": s.mail.URL, "MAIL_FROM": smtptest.From, "BELFRY_BATCH_QUIET": "1s", "BELFRY_SWEEP_INTERVAL": "1s",
	})
	s.belfry.API.Post("/api/admin/connections", rig.JSON{"name": "corp", "kind": "gitea", "url": s.forge.URL, "secret": "a sample secret", "token": token})
	for login, id := range ids {
		s.belfry.CreateUser(login)
		s.belfry.API.Put(fmt.Sprint("/api", corpPage, "/identities/", id), rig.JSON{"login": login, "forge_login": login})
	}
	s.belfry.API.Put("/api"+corpPage+"/organizations", rig.JSON{"organizations": []string{s.org}})
	s.updateWebhook()
	s.syncNow()
	nextSecond() // What is dated in the second of the first sync is history.
}

// nextSecond keeps two steps apart for Gitea, which dates in whole seconds.
func nextSecond() { time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second))) }

func (s *giteaStory) updateWebhook() {
	s.belfry.API.Post("/api"+corpPage+"/organizations/"+s.org+"/hook", nil)
}

func (s *giteaStory) syncNow() {
	s.t.Helper()
	var state struct {
		Error string
		Gaps  []string
	}
	if s.belfry.API.Post("/api"+corpPage+"/sync", nil).Into(&state); state.Error != "" || len(state.Gaps) > 0 {
		s.t.Fatalf("the sync: %+v", state)
	}
}

// step does something on Gitea, and then checks the outcome. It checks again after a sync, which must repeat nothing.
func (s *giteaStory) step(do, check func()) {
	s.t.Helper()
	s.forge.AwaitDeliveries()
	if s.isStopped {
		s.belfry.Stop()
	}
	nextSecond()
	do()
	s.forge.AwaitDeliveries()
	if s.isStopped {
		s.belfry.Serve()
	}
	check()
	s.syncNow()
	check()
}

func (s *giteaStory) pushToPull(login, branch string) string {
	sha := s.repo.As(login).Push(branch)
	s.forge.AwaitWebhook("pull_request_sync", sha)
	return sha
}

func (s *giteaStory) watch(login string, kinds ...string) {
	s.belfry.API.As(login).Put("/api/repos/"+s.org+"@corp/api/subscription", rig.JSON{"only": kinds})
}

func (s *giteaStory) await(what string, read func() []string, want []string) {
	s.t.Helper()
	if !rig.Poll(func() bool { return slices.Equal(read(), want) }) {
		s.t.Fatalf("%s:\nwant %q\ngot  %q\n%s", what, want, read(), s.belfry.API.Get("/api"+corpPage+"/inbound?limit=8").Body)
	}
}

func (s *giteaStory) wantInbox(login string, lines ...string) {
	s.t.Helper()
	s.await(login+"'s inbox", func() []string { return inboxSentences(s.belfry.API.As(login)) }, lines)
}

// wantMailed is wantMails once nothing waits to be sent, so that a mail too many is seen.
func (s *giteaStory) wantMailed(login string, parts ...string) {
	s.t.Helper()
	rig.Eventually(s.t, login+"'s mail to leave", func() bool {
		var history struct{ Items []struct{ Status string } }
		s.belfry.API.As(login).Get("/api/user/notifications/deliveries").Into(&history)
		return !slices.ContainsFunc(history.Items, func(d struct{ Status string }) bool { return d.Status == "pending" || d.Status == "held" })
	})
	s.wantMails(login, parts...)
}

// reviewsItem has the fields of every list of Reviews.
type reviewsItem struct {
	Thread struct {
		Ref    string
		Draft  bool
		Labels []string
	}
	Pull      struct{ Ref string } `json:"pull_request"`
	Pusher    string
	Approved  []string `json:"approved_by"`
	Objecting []string `json:"changes_requested_by"`
	Failed    []string `json:"failed_checks"`
}

func (item reviewsItem) String() string {
	words := []string{item.Thread.Ref}
	add := func(label string, values ...string) {
		if text := strings.Join(values, "+"); text != "" {
			words = append(words, label+" "+text)
		}
	}
	if item.Thread.Draft {
		words = append(words, "draft")
	}
	add("labelled", item.Thread.Labels...)
	add("from", item.Pull.Ref)
	add("pushed by", item.Pusher)
	add("approved by", item.Approved...)
	add("changes asked by", item.Objecting...)
	add("failing", item.Failed...)
	return strings.Join(words, ", ")
}

// wantReviews checks all of someone's Reviews. Each line begins with the name of its list.
func (s *giteaStory) wantReviews(login string, lines ...string) {
	s.t.Helper()
	s.await(login+"'s Reviews", func() (got []string) {
		var lists map[string][]reviewsItem
		s.belfry.API.As(login).Get("/api/user/reviews").Into(&lists)
		for name, items := range lists {
			for _, item := range items {
				got = append(got, name+": "+item.String())
			}
		}
		slices.Sort(got)
		return got
	}, lines)
}
