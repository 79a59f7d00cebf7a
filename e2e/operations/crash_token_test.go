//go:build e2e

package operations

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
	"belfry/e2e/rig"
)

const pollInterval = 100 * time.Millisecond

// tokenStory is about someone who is mentioned on a forge, and hears of it only through their own token.
type tokenStory struct {
	*site
	login   string
	forge   *forgetest.Forge
	account *forgetest.Account
	repo    *forgetest.Repo
	issues  []*mentioningIssue
}

type mentioningIssue struct {
	*forgetest.Thread
	title     string
	mentions  int
	changedAt time.Time
}

func newTokenStory(s *site, kind model.ForgeKind) *tokenStory {
	k := &tokenStory{site: s, login: string(kind) + "-reader", forge: forgetest.New(s.t, kind, time.Now)}
	k.forge.UseRealPages()
	k.forge.SetPollInterval(pollInterval)
	k.account, k.repo = k.forge.Account(k.login), k.forge.Org("acme", "alice", k.login).Repo("api", true)
	k.repo.Grant(forgetest.Member, k.login)
	s.Env["BELFRY_POLL_INTERVAL"] = pollInterval.String()
	return k
}

func (k *tokenStory) begin() {
	k.CreateUser(k.login)
	k.API.Post("/api/admin/connections", rig.JSON{"name": k.forge.Kind, "kind": k.forge.Kind, "url": k.forge.URL})
	own := rig.NewClient(k.t, k.URL, k.Run("admin", "token", k.login))
	own.Post("/api/user/forge-tokens", rig.JSON{"connection": k.forge.Kind, "token": k.account.Token().Secret})
	k.awaitPolls(k.t)
	k.answerSlowly()
}

// answerSlowly keeps polls in flight for long enough that a kill meets some.
func (k *tokenStory) answerSlowly() {
	k.account.Before("", func() {
		k.answerSlowly()
		time.Sleep(10 * time.Millisecond)
	})
}

// awaitPolls waits for more requests than a few quiet polls make.
func (k *tokenStory) awaitPolls(t *testing.T) {
	before := len(k.account.Requests())
	rig.Eventually(t, "polls", func() bool { return len(k.account.Requests()) > before+20 })
}

// act opens an issue, and comments on an earlier one. It does so once in a round, since it does not wait for Belfry.
func (k *tokenStory) act() bool {
	text := "What do you think, @" + k.login
	// A forge's dates are in whole seconds, and Belfry tells two changes in one second apart only if it polls less often than that.
	if i := slices.IndexFunc(k.issues, func(issue *mentioningIssue) bool {
		return issue.mentions < 3 && time.Since(issue.changedAt) > 2*time.Second
	}); i >= 0 {
		issue := k.issues[i]
		issue.Comment("alice", text)
		issue.mentions, issue.changedAt = issue.mentions+1, time.Now()
	}
	title := fmt.Sprintf("polled-%06d", len(k.issues))
	k.issues = append(k.issues, &mentioningIssue{k.repo.OpenIssue("alice", title, text), title, 1, time.Now()})
	return false
}

func (k *tokenStory) upset(dice *rand.Rand) {
	if k.forge.Mend(); dice.IntN(8) == 0 {
		k.account.Fail(fmt.Sprint("/issues/", 1+dice.IntN(len(k.issues)+1)), forgetest.ServerError)
	}
}

func (k *tokenStory) check(t *testing.T) {
	k.forge.Mend()
	reader := k.API.As(k.login)
	wantNoneMissing(t, "the inbox of "+k.login, func() (missing []string) {
		lines := linesByTitle(t, reader, "inbox")
		for _, issue := range k.issues {
			if counts := lines[issue.title]; len(counts) == 0 || counts[0] < issue.mentions {
				missing = append(missing, fmt.Sprintf("%s, with %v of %d mentions", issue.title, counts, issue.mentions))
			}
		}
		return missing
	})
	k.awaitPolls(t)
	lines := linesByTitle(t, reader, "inbox")
	for _, issue := range k.issues {
		if counts := lines[issue.title]; !slices.Equal(counts, []int{issue.mentions}) {
			t.Errorf("%s has %d mentions, and its lines count %v", issue.title, issue.mentions, counts)
		}
	}
	t.Logf("%d issues, read in %d requests", len(k.issues), len(k.account.Requests()))
}
