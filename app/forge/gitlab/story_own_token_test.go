package gitlab_test

import (
	"testing"
	"time"

	"belfry/app/apptest/personaltest"
	"belfry/app/model"
)

// aRound lets every list that is read by turns have its turn, twice.
const aRound = 50 * time.Minute

func withBobsToken(t *testing.T) personaltest.World {
	t.Parallel()
	w := personaltest.NewWorld(t, model.GitLab)
	w.Join("bob")
	return w
}

func TestReplyThatMakesNoTodoReachesWhoeverCommented(t *testing.T) {
	w := withBobsToken(t)
	issue := w.Repo.OpenIssue("alice", "Slow start", "").Comment("bob", "Since when?").Comment("alice", "Since Monday")
	w.Pass(aRound)
	w.WantLine("bob", "alice commented on #1: Slow start", "participating", 1)

	issue.Comment("carol", "Me too")
	w.Pass(aRound)
	w.WantLine("bob", "carol commented on #1: Slow start", "participating", 2)
}

func TestReplyThatMakesNoTodoReachesWhoeverWasMentioned(t *testing.T) {
	w := withBobsToken(t)
	issue := w.Mention("Slow start", "bob")
	w.Pass(aRound)
	w.Forge.Account("bob").Read("Slow start")
	issue.Comment("carol", "Me too")
	w.Pass(aRound)
	w.WantInbox("bob", "carol commented on #1: Slow start")
}

func TestTodosOfOwnMergeRequestAreEachToldOnce(t *testing.T) {
	w := withBobsToken(t)
	pull := w.Repo.OpenPull("bob", "Add rate limits", "")
	w.Pass(aRound)
	for told, step := range []struct {
		do   func()
		want string
	}{
		{func() { pull.Conflict() }, "Merge conflicts block !1: Add rate limits"},
		{func() { pull.Head().Run("ci", "test").Fail("test") }, "The pipeline failed on !1: Add rate limits"},
		{func() { pull.RequestChanges("carol") }, "carol requested changes on !1: Add rate limits"},
		{func() { pull.Enqueue("bob").Dequeue() }, "The merge queue dropped !1 because the pipeline did not succeed: Add rate limits"},
	} {
		w.Pass(time.Minute)
		step.do()
		w.Pass(aRound)
		w.WantLine("bob", step.want, "author", told+1)
	}
}
