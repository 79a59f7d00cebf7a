// Package personaltest runs a Belfry beside a forge on which people have their own tokens.
package personaltest

import (
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// pace is the time before each action on the forge, whose dates are in whole seconds.
const pace = 2 * time.Second

// World is a Belfry beside a forge on which bob and carol are plain members of the private repository acme/api.
type World struct {
	connectiontest.World
}

// NewWorld starts both. Belfry does not know of the forge yet.
func NewWorld(t testing.TB, kind model.ForgeKind, options ...apptest.Option) World {
	w := World{connectiontest.NewWorld(t, kind, options...)}
	w.Forge.UseRealPages()
	w.Acme.Join("bob", "carol")
	w.Repo.Grant(forgetest.Member, "bob", "carol")
	w.Forge.BeforeEach = func() { w.Advance(pace) }
	return w
}

// OnEachForge runs a test in a new World for each kind of forge.
func OnEachForge(t *testing.T, test func(*testing.T, World), options ...apptest.Option) {
	t.Parallel()
	for _, kind := range forgetest.Kinds {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			test(t, NewWorld(t, kind, options...))
		})
	}
}

// Name has the administrator name the forge corp, with no token and no webhook, unless it is connected already.
func (w World) Name() {
	w.T.Helper()
	if w.Rows("connections") == 0 {
		w.Admin().Post("/api/admin/connections", apptest.JSON{"name": Connection, "kind": w.Forge.Kind, "url": w.Forge.URL})
	}
}

// Pass lets time go by in steps of the poll interval, so that no poll is missed.
func (w World) Pass(d time.Duration) {
	w.T.Helper()
	for ; d > 0; d -= w.Config.PollInterval {
		w.Advance(min(d, w.Config.PollInterval))
	}
}

// PassUntil lets time go by until something holds, which it must within limit.
func (w World) PassUntil(limit time.Duration, what string, holds func() bool) {
	w.T.Helper()
	w.Settle()
	for end := w.Now().Add(limit); !holds(); w.Advance(w.Config.PollInterval) {
		if !w.Now().Before(end) {
			w.T.Fatalf("after %v, still waiting until %s", limit, what)
		}
	}
}

// CloseBatches lets time go by until a mail that waits for its thread to go quiet has left.
func (w World) CloseBatches() {
	w.T.Helper()
	w.Pass(w.Config.BatchQuiet + w.Config.PollInterval)
}

// Offline stops Belfry for a time, over which the steps are spread evenly.
func (w World) Offline(d time.Duration, steps ...func()) {
	w.T.Helper()
	w.Settle()
	w.Suspend()
	paced, gap := w.Forge.BeforeEach, d/time.Duration(len(steps)+1)
	w.Forge.BeforeEach = func() { w.Jump(pace) }
	for _, step := range steps {
		w.Jump(gap)
		w.Forge.Unheard(step)
	}
	w.Jump(gap)
	w.Forge.BeforeEach = paced
	w.Start()
	w.Settle()
}

// Mention has alice open an issue in acme/api, and then mention people in a comment.
func (w World) Mention(title string, logins ...string) *forgetest.Thread {
	w.T.Helper()
	return w.Repo.OpenIssue("alice", title, "").Comment("alice", "What do you think, @"+strings.Join(logins, " and @"))
}

// Ask has alice open a pull request in acme/api, and ask someone to review it.
func (w World) Ask(title, login string) *forgetest.Thread {
	w.T.Helper()
	return w.Repo.OpenPull("alice", title, "").Ask("alice", login)
}
