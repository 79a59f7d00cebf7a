//go:build bench

package bench

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
	"belfry/e2e/rig"
)

const (
	orgRepos, orgMembers, orgTeams = 3000, agedPeople, 200
	// Every third repository has a pull request that waits for a review.
	busyEvery = 3
	orgAPI    = "/api/admin/connections/corp"
)

// largeOrg is a Belfry beside a GitHub stand-in on which every member reads every repository.
type largeOrg struct {
	belfrySide
	forge *forgetest.Forge
	repos []*forgetest.Repo
}

func TestLargeSync(t *testing.T) {
	t.Run("ByBasePermission", func(t *testing.T) { measureLargeOrg(t, "by the base permission", true) })
	t.Run("ByTeam", func(t *testing.T) { measureLargeOrg(t, "through one team", false) })
}

func startLargeOrg(t *testing.T, hasBase bool) largeOrg {
	// What is there at the start is two days old.
	age := 48 * time.Hour
	o := largeOrg{belfrySide: startBelfry(t, nil), forge: forgetest.New(t, model.GitHub, func() time.Time { return time.Now().Add(-age) })}
	o.forge.UseRealPages()
	members := make([]string, orgMembers)
	for i := range members {
		members[i] = sample(i)
	}
	org := o.forge.Org("big", "alice", members...)
	org.LetMembersRead(hasBase)
	if !hasBase {
		org.Team("everyone", members...)
	}
	for i, team := range slices.Collect(slices.Chunk(members, orgMembers/orgTeams)) {
		org.Team(fmt.Sprint("team", i), team...)
	}
	for i := range orgRepos {
		repo := org.Repo(fmt.Sprint("repo", i), true).KeepToTeams("everyone", fmt.Sprint("team", i%orgTeams))
		repo.Watch(sample(i%orgMembers), sample((i+1)%orgMembers))
		if i%busyEvery == 0 {
			repo.OpenPull("alice", "A sample pull request", "").Ask("alice", sample(i%orgMembers))
		}
		o.repos = append(o.repos, repo)
	}
	age = 0
	o.forge.SetQuota(5000)
	o.API.Post("/api/admin/connections", rig.JSON{"name": "corp", "kind": "github", "url": o.forge.URL, "secret": forgetest.Secret})
	repeat(t, orgMembers, 8, func(i int) error {
		return succeed(o.API, http.MethodPut, fmt.Sprint(orgAPI, "/identities/", o.forge.ID(sample(i))), rig.JSON{"login": sample(i)})
	})
	org.AddHook(o.URL+"/hooks/corp", forgetest.Secret)
	return o
}

type orgSync struct {
	SyncedAt    *time.Time `json:"synced_at"`
	PausedUntil *time.Time `json:"paused_until"`
	Error       *string
	Remaining   int
	Deferred    int
}

func (o largeOrg) state() (state orgSync) {
	o.API.Get(orgAPI + "/sync").Into(&state)
	if state.Error != nil {
		o.t.Fatal(*state.Error)
	}
	return state
}

// awaitLine waits until someone's newest line is about a thread with this title.
func (o largeOrg) awaitLine(login, title string) {
	rig.Eventually(o.t, login+" hears of "+title, func() bool {
		var inbox struct{ Items []struct{ Message string } }
		o.API.As(login).Get("/api/user/notifications?limit=1&q=" + title).Into(&inbox)
		return len(inbox.Items) == 1
	})
}

// hookTimes sends one comment's webhook after another until done says to stop, and gives the times that Belfry took to answer.
func (o largeOrg) hookTimes(issue *forgetest.Thread, done func(sent int) bool) (times []time.Duration) {
	await(o.t, "the last webhook", shortRest, func() bool {
		for _, delivery := range o.forge.Capture(func() { issue.Comment("alice", "A sample comment") }) {
			times = append(times, timed(delivery.Send))
		}
		return done(len(times))
	})
	return times
}

func (o largeOrg) counted(do func()) int {
	before := o.forge.Counted()
	do()
	return o.forge.Counted() - before
}

func measureLargeOrg(t *testing.T, way string, hasBase bool) {
	o := startLargeOrg(t, hasBase)
	count := func(workload string, got int, g goal) {
		orgSection.report(workload+"; members read "+way, number(got, ""), g)
	}
	var issue *forgetest.Thread
	count("GitHub, 3,000 repositories and 2,000 members: counted requests until an event arrives", o.counted(func() {
		o.API.Put(orgAPI+"/token", rig.JSON{"token": forgetest.Token})
		time.Sleep(time.Second) // What happens in the second of connecting counts as history.
		issue = o.repos[orgRepos-1].OpenIssue("alice", "First", "@"+sample(7))
		o.awaitLine(sample(7), "First")
	}), firstEventGoal)

	during := o.hookTimes(issue, func(sent int) bool { return sent%25 == 24 && o.state().PausedUntil != nil })
	t.Logf("the first hour's sync made %d counted requests, and left %d repositories", o.forge.Counted(), o.state().Remaining)
	usual := middle(o.hookTimes(issue, func(sent int) bool { return sent == 101 }))
	orgSection.report("the longest wait of an inbound webhook during the first sync; members read "+way, cost(slices.Max(during), "usually", usual), syncWaitGoal)

	pull := o.repos[0].OpenPull("alice", "Second", "")
	rig.Eventually(t, "no event waits", func() bool { return o.state().Deferred == 0 })
	count("counted requests for a request to a team while that sync is paused", o.counted(func() {
		pull.AskTeam("alice", "team5")
		o.awaitLine(sample(50), "Second")
	}), teamRequestGoal)

	// The rest only counts, so both ways do it at once. Until then this sync stays paused.
	t.Parallel()

	// In place of waiting for hours, the quota is raised. The call ends the first sync, and runs a second.
	o.forge.SetQuota(1_000_000)
	o.syncNow()
	count("counted requests of the first two syncs", o.forge.Counted(), noGoal)
	calls := o.forge.Calls("")
	count("counted requests of a sync when nothing has changed", o.counted(o.syncNow), quietSyncGoal)
	count("all requests of that sync", o.forge.Calls("")-calls, noGoal)
	orgSection.report("peak memory: syncing 3,000 repositories and 2,000 members, who read "+way, o.peakMemory(""), syncMemoryGoal)
}

// syncNow waits by asking, since a sync may take longer than the client's patience.
func (o largeOrg) syncNow() {
	time.Sleep(time.Second) // The API gives whole seconds.
	began := time.Now()
	if err := succeed(o.API, http.MethodPost, orgAPI+"/sync", nil); !os.IsTimeout(err) {
		rig.Must(o.t, err)
	}
	// A sync that has only just begun has no repositories remaining either, so the forge must also be quiet.
	calls := -1
	await(o.t, "the end of the sync", 2*time.Second, func() bool {
		state, before := o.state(), calls
		calls = o.forge.Calls("")
		return calls == before && state.SyncedAt != nil && !state.SyncedAt.Before(began.Truncate(time.Second)) && state.Remaining == 0
	})
	o.t.Logf("a sync took %s", span(time.Since(began)))
}
