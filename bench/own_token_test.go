//go:build bench

package bench

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
	"belfry/e2e/binary"
	"belfry/e2e/rig"
)

// A forge's dates are in whole seconds, so Belfry leaves a thread that has only just changed for later.
const settling = 3 * time.Second

// polledToken is one person's own token on a forge of their own.
type polledToken struct {
	file    database
	account *forgetest.Account
	user    int
}

// nextPoll makes the token due, in place of waiting for a minute, and counts the requests until it is no longer.
func (p polledToken) nextPoll() (requests int) {
	before := len(p.account.Requests())
	p.file.do("UPDATE forge_tokens SET poll_at = 1, due_at = 1 WHERE user_id = ?", p.user)
	p.file.awaitNone(fmt.Sprintf("forge_tokens WHERE user_id = %d AND due_at < %d", p.user, time.Now().Add(30*time.Second).UnixMilli()))
	return len(p.account.Requests()) - before
}

func mostAndMean(counts []int) figure {
	sum := 0
	for _, count := range counts {
		sum += count
	}
	return number(slices.Max(counts), fmt.Sprintf("a mean of %.1f in %d", float64(sum)/float64(len(counts)), len(counts)))
}

func TestOwnTokens(t *testing.T) {
	b := startBelfry(t, binary.Env{"BELFRY_SWEEP_INTERVAL": "100ms"})
	var forges sync.WaitGroup // They only count, so they can wait at the same time.
	for i, kind := range forgetest.Kinds {
		forges.Go(func() { t.Run(string(kind), func(t *testing.T) { measureOwnToken(t, b, kind, sample(i)) }) })
	}
	forges.Wait()
}

func measureOwnToken(t *testing.T, b belfrySide, kind model.ForgeKind, login string) {
	b.API.T, b.file.t = t, t
	forge := forgetest.New(t, kind, time.Now)
	forge.UseRealPages()
	repo := forge.Org("acme", "alice", login).Repo("api", true)
	repo.Grant(forgetest.Member, login)
	repo.OpenMany("alice", login, 20, time.Minute)
	threads := []*forgetest.Thread{
		repo.OpenIssue("alice", "An issue", "What do you think, @"+login),
		repo.OpenPull("alice", "A pull request", "").Ask("alice", login),
	}

	time.Sleep(settling)
	b.API.Post("/api/admin/connections", rig.JSON{"name": kind, "kind": kind, "url": forge.URL})
	account, user := forge.Account(login), b.file.userID(login)
	api := rig.NewClient(t, b.URL, rig.Output(t, b.Command("admin", "token", login)))
	api.Post("/api/user/forge-tokens", rig.JSON{"connection": kind, "token": account.Token().Secret})
	token := polledToken{b.file, account, user}
	b.file.awaitNone(fmt.Sprint("forge_tokens WHERE is_importing AND user_id = ", user))

	// Some lists are read in every fifth poll, and by turns. The first round of them still belongs to the import.
	quiet := make([]int, 20)
	for range quiet {
		token.nextPoll()
	}
	for i := range quiet {
		quiet[i] = token.nextPoll()
	}
	tokensSection.report(fmt.Sprintf("an own token on %s: the most requests in a quiet minute", kind.Label()), mostAndMean(quiet), quietPollGoal)

	for i, name := range []string{"an issue", "a pull request"} {
		changed := make([]int, 5)
		for n := range changed {
			told := fmt.Sprintf("events WHERE owner_user_id = %d AND kind = 'comment:created'", user)
			before := b.file.count(told)
			threads[i].Comment("alice", fmt.Sprintf("Question %d for @%s", n, login))
			time.Sleep(settling)
			changed[n] = token.nextPoll()
			b.file.want(told, before+1)
		}
		tokensSection.report(fmt.Sprintf("an own token on %s: the most requests in a minute with a comment on %s", kind.Label(), name), mostAndMean(changed), changedThreadGoal)
	}
}
