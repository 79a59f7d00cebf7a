//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"belfry/e2e/binary"
	"belfry/e2e/browser"
	"belfry/e2e/gitea"
	"belfry/e2e/rig"
)

const (
	urgentTitle = "Charges are doubled"
	urgentWords = "@bob prod is double-charging, can we ship by 3pm?"
	reviewTitle = "Keep the idempotency key"
)

// triageStory is a team's Belfry with a webhook and a token from Gitea, on which bob also has his own token.
type triageStory struct {
	t              *testing.T
	forge          *gitea.Gitea
	repo           gitea.Repo // as alice
	alice, bob     rig.Client
	page           *browser.Session
	urgent, review int // their numbers
}

func TestTwentyLinesAreTriagedByKeyboardOnGitea(t *testing.T) {
	s := startTriageStory(t)
	page := s.page
	page.WaitText("alice commented on #" + fmt.Sprint(s.urgent) + ": " + urgentTitle + " " + urgentWords)
	titles := browser.Eval[[]string](page, `[...document.querySelectorAll(".line-link b")].map(b => b.textContent)`)
	if len(titles) != 20 {
		t.Fatalf("want 20 lines, got %q", titles)
	}

	page.Press("j" + kb.Enter)
	var approved string
	for i, title := range titles {
		waitForPane(page, title)
		switch title {
		case urgentTitle:
			s.answer()
		case reviewTitle:
			approved = s.approve()
		default:
			page.WaitText("The whole text of " + title)
		}
		page.Press([]string{"e", "se", "h" + kb.Enter}[i%3])
	}
	page.WaitGone("#pane")
	page.WaitIdle()

	if got, want := s.repo.Comments(s.urgent), (gitea.Post{Author: "bob", Body: "Yes, ship it."}); len(got) != 3 || got[2] != want {
		t.Errorf("Gitea has the comments %+v", got)
	}
	if got, want := s.repo.Reviews(s.review), (gitea.Post{Author: "bob", Body: "Thanks!", State: "APPROVED", SHA: approved}); !slices.Equal(got, []gitea.Post{want}) {
		t.Errorf("Gitea has the reviews %+v", got)
	}
	s.wantNewsOnlyToAlice()
}

func startTriageStory(t *testing.T) *triageStory {
	belfry := binary.Start(t, binary.Env{"BELFRY_POLL_INTERVAL": "1s"})
	s := &triageStory{t: t, alice: belfry.CreateUser("alice"), forge: gitea.Start(t, "[service]\nAUTO_WATCH_NEW_REPOS = false", "[queue]\nBATCH_LENGTH = 1")}
	belfry.CreateUser("bob")
	s.bob = rig.NewClient(t, belfry.URL, belfry.Run("admin", "token", "bob"))
	var ids map[string]int64
	s.repo, ids = s.forge.CreateAcme()

	const secret = "a sample secret"
	belfry.API.Post("/api/admin/connections", rig.JSON{
		"name": "corp", "kind": "gitea", "url": s.forge.URL, "secret": secret,
		"token": s.forge.CreateToken("alice", "team", "write:repository", "write:issue", "read:organization", "read:user"),
	})
	belfry.API.Put(fmt.Sprint("/api/admin/connections/corp/identities/", ids["alice"]), rig.JSON{"login": "alice"})
	s.forge.CreateOrgHook("acme", belfry.URL+"/hooks/corp", secret)
	s.bob.Post("/api/user/forge-tokens", rig.JSON{"connection": "corp", "token": s.forge.CreateToken("bob", "own", ownScopes...)})
	belfry.API.Post("/api/admin/connections/corp/sync", nil)
	nextSecond()

	for i := range 18 {
		title := fmt.Sprint("Chore ", i+1)
		s.repo.OpenIssue(title, "For @bob.\n\n```\nThe whole text of "+title+"\n```")
		if i == 5 {
			s.urgent = s.repo.OpenIssue(urgentTitle, "Seen by support.")
			s.repo.Comment(s.urgent, "> Seen by support.\n\n"+urgentWords+"\n\n```\ncharge 88214 twice\n```")
			s.repo.Comment(s.urgent, "The refund script is ready.")
		}
		if i == 11 {
			s.review = s.repo.OpenPull("key", reviewTitle, "A retry made a **new** key.")
			s.repo.SetStatus(s.repo.Head(s.review), "ci/test", "failure")
			s.repo.RequestReview(s.review, "bob")
		}
	}
	s.forge.AwaitDeliveries()
	rig.Eventually(t, "bob's lines", func() bool {
		lines := inboxSentences(s.bob)
		return len(lines) == 20 && slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "alice commented") })
	})
	s.repo.AwaitNotification("bob", 20, gitea.Notification{})
	s.awaitPoll()
	s.page = browser.Start(t).Session(t, belfry.URL, browser.Options{})
	s.page.SignIn("bob", binary.Password)
	return s
}

func (s *triageStory) answer() {
	s.page.WaitUntil(`document.querySelector("#first-unread + .names-reader").innerText.includes("charge 88214 twice")`)
	s.page.Press("rYes, ship it.")
	sendComment(s.page)
	s.page.WaitText("You commented on #")
	s.page.WaitUntil(`document.querySelector("#conversation > :last-child").innerText.includes("Yes, ship it.")`)
}

// approve is refused at first, because alice pushes while bob reads. It returns the head that he then approves.
func (s *triageStory) approve() string {
	for _, text := range []string{"A retry made a new key.", "bob Asked", "1 check failed", ".txt new +1 −0"} {
		s.page.WaitText(text)
	}
	s.page.WaitFor(`#checks a[href^="https://ci.example.com/"]`)
	auditPane(s.t, s.page)
	s.page.Press("rThanks!" + kb.Escape)
	head := s.repo.PushToPull(s.review)
	s.forge.AwaitWebhook("pull_request_sync", head) // Gitea notifies of a push in the background too.
	s.forge.AwaitDeliveries()
	s.awaitPoll()

	s.page.Press("A" + kb.Enter)
	s.page.WaitUntil(`document.getElementById("reply-outcome").innerText.includes("has new commits")`)
	s.page.WaitText("2 changed")
	if reviews := s.repo.Reviews(s.review); len(reviews) != 0 {
		s.t.Fatalf("a review of the old head was posted: %+v", reviews)
	}

	time.Sleep(500 * time.Millisecond) // Any sooner would count as a double press.
	s.page.Press("A" + kb.Enter)
	s.page.WaitText("You approved #")
	s.page.WaitText("bob Approved")
	return head
}

// wantNewsOnlyToAlice waits until Gitea's webhooks have told her of both replies (her failed check counts too), and bob's token has been polled since.
func (s *triageStory) wantNewsOnlyToAlice() {
	want := []string{fmt.Sprintf("bob approved #%d: %s ×2", s.review, reviewTitle), fmt.Sprintf("bob commented on #%d: %s ×1", s.urgent, urgentTitle)}
	if !rig.Poll(func() bool { return slices.Equal(slices.Sorted(slices.Values(inboxSentences(s.alice))), want) }) {
		s.t.Fatalf("alice's inbox: want %q, got %q", want, inboxSentences(s.alice))
	}
	rig.Eventually(s.t, "Gitea to have all of bob's notifications as read", func() bool {
		return s.forge.API.As("bob").Get("/notifications").Header.Get("X-Total-Count") == "0"
	})
	s.awaitPoll()

	for box, want := range map[string]int{"inbox": 0, "done": 14, "saved": 7, "snoozed": 6} {
		lines := items[ownLine](s.bob, "/api/user/notifications?box="+box)
		if len(lines) != want || slices.ContainsFunc(lines, func(l ownLine) bool { return l.Unread || strings.HasPrefix(l.Message, "bob") }) {
			s.t.Errorf("want %d read lines by others in %s, got %+v", want, box, lines)
		}
	}
}

// awaitPoll waits until a poll of bob's token has begun and ended.
func (s *triageStory) awaitPoll() {
	polledAt := func() string {
		return items[struct {
			At string `json:"polled_at"`
		}](s.bob, "/api/user/forge-tokens")[0].At
	}
	for range 3 {
		before := polledAt()
		rig.Eventually(s.t, "a poll", func() bool { return polledAt() > before })
	}
}
