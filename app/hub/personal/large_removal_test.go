package personal_test

import (
	"fmt"
	"testing"
	"time"

	"belfry/app/apptest/personaltest"
	"belfry/app/model"
)

func TestATokenWithMoreThreadsThanOneSliceLeavesNothing(t *testing.T) {
	t.Parallel()
	const threads = 520
	for name, path := range map[string]string{"token": personaltest.TokenAPI, "connection": "/api/admin/connections/corp", "account": "/api/admin/users/bob"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := personaltest.NewWorld(t, model.GitHub)
			for i := range threads {
				w.Mention(fmt.Sprint("Thread ", i), "bob")
			}
			bob := w.Join("bob")
			w.WantRows("token_threads", threads)

			w.Jobs.Stop()
			if name == "token" {
				bob.Delete(path)
			} else {
				w.Admin().Delete(path)
				if w.Rows("token_threads") == 0 {
					t.Fatal("one transaction deleted all of the token's threads")
				}
			}
			if name == "account" {
				w.AddUser("bob")
			}
			w.As("bob").Get("/api/user/forge-tokens").WantNot("forge_login")
			w.WantInbox("bob")

			requests := len(bob.Account.Requests())
			w.Jump(5 * time.Minute)
			w.Restart()
			w.Pass(time.Minute)
			if later := bob.Account.Requests()[requests:]; len(later) > 0 {
				t.Errorf("the token was still used for %q", later)
			}
			for _, table := range []string{"forge_tokens", "token_threads", "token_leftovers", "threads"} {
				w.WantRows(table, 0)
			}
		})
	}
}
