package forgetest

import (
	"slices"
	"testing"
	"time"

	"belfry/app/model"
)

// The cases follow the page "To-Do List" of GitLab's documentation.
func TestWhatMakesAndEndsAGitLabTodo(t *testing.T) {
	asked := func(r *Repo) *Thread { return r.OpenPull("alice", "It", "").Ask("alice", "bob") }
	own := func(r *Repo) *Thread { return r.OpenPull("bob", "It", "") }
	for name, c := range map[string]struct {
		do   func(*Repo)
		want []string
	}{
		"each mention":          {func(r *Repo) { own(r).Comment("alice", "@bob?").Comment("alice", "So, @bob") }, []string{"directly_addressed", "mentioned"}},
		"a plain comment":       {func(r *Repo) { own(r).Comment("alice", "Good") }, nil},
		"asked twice":           {func(r *Repo) { asked(r).Ask("alice", "bob") }, []string{"review_requested"}},
		"assigning oneself":     {func(r *Repo) { asked(r).Assign("bob", "bob") }, []string{"review_requested"}},
		"one's own comment":     {func(r *Repo) { asked(r).Comment("bob", "Good") }, nil},
		"one's own label":       {func(r *Repo) { asked(r).Label("bob", "bug") }, nil},
		"another's merge":       {func(r *Repo) { asked(r).Comment("alice", "So, @bob").Merge("alice") }, []string{"mentioned"}},
		"another ends an issue": {func(r *Repo) { r.OpenIssue("alice", "It", "").Assign("alice", "bob").Close("alice") }, []string{"assigned"}},
		"one for each reviewer": {
			func(r *Repo) { own(r).RequestChanges("alice").RequestChanges("alice").RequestChanges("carol") }, []string{"review_submitted", "review_submitted"},
		},
		"a failure": {func(r *Repo) { own(r).Head().Run("ci", "test").Fail("test") }, []string{"build_failed"}},
		"a retry":   {func(r *Repo) { own(r).Head().Run("ci", "test").Fail("test").Rerun("alice", "test") }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := New(t, model.GitLab, time.Now)
			c.do(f.Org("acme", "alice").Repo("api", false))
			pending := filter(f.Account("bob").notifications, func(n *notification) bool { return n.isUnread })
			if got := model.Map(pending, func(n *notification) string { return n.reason }); !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
