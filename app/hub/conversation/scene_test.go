package conversation_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/personaltest"
	"belfry/app/model"
)

const (
	title    = "Add rate limits"
	comments = connectiontest.RepoAPI + "/pulls/1/comments"
	reviews  = connectiontest.RepoAPI + "/pulls/1/reviews"
)

// scene is a pull request that alice has asked bob to review. Bob has given Belfry his token.
type scene struct {
	personaltest.World
	pull   *forgetest.Thread
	bob    *personaltest.Person
	user   model.User
	thread model.ThreadID
}

func newScene(w personaltest.World) scene {
	w.T.Helper()
	s := scene{World: w, pull: w.Ask(title, "bob"), bob: w.Join("bob")}
	s.thread = model.ThreadID(s.bob.Line(title).ThreadID)
	s.user = s.userNamed("bob")
	return s
}

func onEachForge(t *testing.T, test func(scene)) {
	personaltest.OnEachForge(t, func(_ *testing.T, w personaltest.World) { test(newScene(w)) })
}

func onForge(t *testing.T, kind model.ForgeKind) scene {
	t.Parallel()
	return newScene(personaltest.NewWorld(t, kind))
}

func (s scene) userNamed(login string) model.User {
	user, err := s.Hub.User(s.T.Context(), login)
	s.Must(err)
	return user
}

// as is bob with an idempotency key, which may be empty.
func (s scene) as(key string) apptest.Client { return s.bob.With("Idempotency-Key", key) }

func (s scene) comment(key, body string) apptest.Response {
	s.T.Helper()
	return s.as(key).Try(http.MethodPost, comments, apptest.JSON{"body": body})
}

func (s scene) review(key, event, body, head string) apptest.Response {
	s.T.Helper()
	return s.as(key).Try(http.MethodPost, reviews, apptest.JSON{"event": event, "body": body, "head_sha": head})
}

// reply sends as a page does, whose key has no fingerprint.
func (s scene) reply(key string, reply model.Reply) (model.SentReply, error) {
	return s.Hub.Reply(s.T.Context(), model.Actor{User: s.user, IdempotencyKey: key}, s.thread, reply)
}

func (s scene) read() (model.Conversation, error) {
	return s.Hub.ReadConversation(s.T.Context(), s.user, s.thread)
}

// wantPosts checks all that bob has on the pull request. A review with a text counts as its verdict and then its text, as on GitLab.
func (s scene) wantPosts(want ...string) {
	s.T.Helper()
	var got []string
	for _, post := range s.pull.PostsBy("bob") {
		if post.Verdict != "" && post.Verdict != model.Commented {
			got = append(got, string(post.Verdict))
		}
		if post.Body != "" {
			got = append(got, post.Body)
		}
	}
	if !slices.Equal(got, want) {
		s.T.Fatalf("bob's posts: want %q, got %q", want, got)
	}
}

func (s scene) wantRefusal(err error, kind model.ErrorKind, words string) {
	s.T.Helper()
	if model.KindOf(err) != kind || !strings.Contains(fmt.Sprint(err), words) {
		s.T.Fatalf("want an error of kind %d with %q, got kind %d: %v", kind, words, model.KindOf(err), err)
	}
}

// wantNoTrace checks that a text is neither stored nor logged.
func (s scene) wantNoTrace(text string) {
	s.T.Helper()
	if tables := s.TablesHolding(text); len(tables) > 0 || strings.Contains(s.Log(), text) {
		s.T.Fatalf("%q is in the tables %q, or in the log:\n%s", text, tables, s.Log())
	}
}

// longText ends in words that no excerpt reaches.
func longText(end string) string { return strings.Repeat("Some words. ", 100) + end }

// inBackground starts something, and gives the function that waits for its result.
func inBackground[T any](do func() T) (wait func() T) {
	result := make(chan T, 1)
	go func() { result <- do() }()
	return func() T { return <-result }
}
