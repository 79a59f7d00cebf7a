package conversation_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/apptest/personaltest"
	"belfry/app/model"
)

// An order is how a reply reaches Belfry by other ways, before and after the forge's answer to it.
type order struct {
	hasTeam       bool
	before, after []way
}

// A way is given the reply's webhooks, and alice, who has a token too.
type way func(s scene, alice *personaltest.Person, hooks []forgetest.Delivery)

func byWebhook(_ scene, _ *personaltest.Person, hooks []forgetest.Delivery) {
	for _, hook := range hooks {
		hook.Send()
	}
}

var actionedAt = regexp.MustCompile(`"actioned_at":"[^"]*"`)

// byOldWebhook is that of a GitLab before 18.10, which dates a verdict with the merge request's last change.
func byOldWebhook(s scene, _ *personaltest.Person, hooks []forgetest.Delivery) {
	for _, hook := range hooks {
		if strings.Contains(hook.Body, `"object_kind":"merge_request"`) {
			last := s.Now().Add(-5 * time.Minute).UTC().Format(time.RFC3339)
			hook.Body = regexp.MustCompile(`"updated_at":"[^"]*"`).ReplaceAllString(actionedAt.ReplaceAllString(hook.Body, `"actioned_at":null`), `"updated_at":"`+last+`"`)
		}
		hook.Send()
	}
}

func bySync(s scene, _ *personaltest.Person, _ []forgetest.Delivery)      { s.Sync().Want(http.StatusOK) }
func byAlice(_ scene, alice *personaltest.Person, _ []forgetest.Delivery) { alice.Poll() }
func byBob(s scene, _ *personaltest.Person, _ []forgetest.Delivery)       { s.bob.Poll() }

var orders = map[string]order{
	"tokens after":       {after: []way{byAlice}},
	"tokens before":      {before: []way{byAlice, byBob}},
	"webhook after":      {hasTeam: true, after: []way{byWebhook}},
	"webhook before":     {hasTeam: true, before: []way{byWebhook}},
	"old webhook after":  {hasTeam: true, after: []way{byOldWebhook}},
	"old webhook before": {hasTeam: true, before: []way{byOldWebhook}},
	"sync after":         {hasTeam: true, after: []way{bySync}},
	"sync before":        {hasTeam: true, before: []way{bySync}},
	"tokens, webhook":    {hasTeam: true, before: []way{byAlice}, after: []way{byWebhook}},
	"late webhook":       {hasTeam: true, after: []way{byAlice, bySync, byWebhook}},
}

// send makes one write, and lets it reach Belfry in the order.
func (o order) send(s scene, alice *personaltest.Person, send func() apptest.Response) {
	s.T.Helper()
	s.Advance(2 * time.Second)
	held, release := s.Forge.HoldNextAnswer()
	var answer func() apptest.Response
	hooks := s.Forge.Capture(func() { answer = inBackground(send); <-held })
	for _, arrive := range o.before {
		arrive(s, alice, hooks)
	}
	release()
	answer().Want(http.StatusCreated)
	if s.bob.Line(title).Unread {
		s.T.Fatal("bob's line is still unread")
	}
	for _, arrive := range o.after {
		arrive(s, alice, hooks)
	}
}

func TestAReplyIsToldOnceToAllButItsAuthor(t *testing.T) {
	t.Parallel()
	for name, o := range orders {
		for _, kind := range forgetest.Kinds {
			if kind != model.GitLab && strings.HasPrefix(name, "old") {
				continue
			}
			t.Run(name+"/"+string(kind), func(t *testing.T) {
				t.Parallel()
				tellReplies(t, kind, o)
			})
		}
	}
}

func tellReplies(t *testing.T, kind model.ForgeKind, o order) {
	receiver := hooktest.New(t)
	w := personaltest.NewWorld(t, kind, apptest.Receivers(receiver))
	w.Hub.SetPatience(time.Minute)
	if o.hasTeam {
		w.Connect("alice", "bob", "carol")
		w.Admin().In("acme@corp/api").AddWebhook(receiver.URL)
	}
	alice, s := w.Join("alice"), newScene(w)
	s.pull.Comment("carol", "What do you say, @bob?")
	w.CloseBatches()
	told := func(login string) (count int) {
		for _, line := range w.Inbox(login).Items {
			count += line.Count
		}
		return count
	}
	toAlice, toBob, toCarol, mails := told("alice"), told("bob"), told("carol"), len(w.Deliveries("bob"))

	o.send(s, alice, func() apptest.Response { return s.review("", "APPROVE", "", "") })
	w.WantReviews("bob")
	w.Pass(2 * time.Minute)
	s.bob.Mark("unread", title)
	o.send(s, alice, func() apptest.Response { return s.comment("", "Ship it") })
	w.Pass(20 * time.Minute) // Every token is polled, and the sync runs.

	s.bob.WantUnreadHere()
	s.bob.WantUnreadThere()
	w.WantReviews("alice", title+": approved")
	alice.Get(apptest.Notifications).Want(http.StatusOK, `"text":"Ship it"`)
	w.WantRows("reviews", 1)
	w.WantRows("comments", 2)
	got := fmt.Sprint(told("alice")-toAlice, told("bob")-toBob, len(w.Deliveries("bob"))-mails)
	if got != "2 0 0" {
		t.Errorf("alice's notifications, bob's, and bob's deliveries grew by %s, want 2 0 0", got)
	}
	if o.hasTeam {
		if got := told("carol") - toCarol; got != 2 {
			t.Errorf("carol was told %d times, want 2", got)
		}
		w.WantWebhooks(receiver, model.ReviewSubmitted, 1)
		w.WantWebhooks(receiver, model.CommentCreated, 2)
	}
}

func TestNewsThatComesWithAReplysDescriptionIsStillTold(t *testing.T) {
	personaltest.OnEachForge(t, func(_ *testing.T, w personaltest.World) {
		w.Connect("alice", "bob", "carol")
		s := newScene(w)
		s.pull.Comment("carol", "Following")
		s.Forge.BeforeEach = func() { s.Jump(time.Second) }
		hooks := s.Forge.Capture(func() { s.pull.Merge("alice") })
		s.Forge.Unheard(func() { s.comment("", "Thanks").Want(http.StatusCreated) })
		byWebhook(s, nil, hooks)
		w.CloseBatches()
		if mails := w.WantMails("carol", 1); !strings.Contains(mails[0].Text, "alice merged") {
			w.T.Errorf("carol's mail says %s", mails[0].Text)
		}
	})
}

func TestATokenThatIsRemovedDuringAReplyLeavesNothing(t *testing.T) {
	s := onForge(t, model.Gitea)
	held, release := s.Forge.HoldNextAnswer()
	answer := inBackground(func() apptest.Response { return s.comment("k", "Bye") })
	<-held
	s.bob.Delete(personaltest.TokenAPI)
	release()
	answer().Want(http.StatusCreated)
	s.Settle()
	s.WantRows("threads", 0)
	s.WantRows("replies", 0)
}
