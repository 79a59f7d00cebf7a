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
	for name, path := range map[string]string{"token": personaltest.TokenAPI, "connection": "/api/admin/connections/corp"} {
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
			}
			if tokens, lines := bob.Tokens(), w.Inbox("bob").Items; len(tokens) > 0 || len(lines) > 0 {
				t.Fatalf("bob still has %d tokens and %d lines", len(tokens), len(lines))
			}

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
