//go:build bench

package bench

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
	"belfry/e2e/rig"
)

const (
	orgRepos, orgMembers, orgTeams = 3000, 2000, 200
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

func member(i int) string { return "member" + strconv.Itoa(i) }

func startLargeOrg(t *testing.T, hasBase bool) largeOrg {
	// What is there at the start is two days old.
	age := 48 * time.Hour
	o := largeOrg{belfrySide: startBelfry(t, nil), forge: forgetest.New(t, model.GitHub, func() time.Time { return time.Now().Add(-age) })}
	o.forge.UseRealPages()
	members := make([]string, orgMembers)
	for i := range members {
		members[i] = member(i)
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
		repo.Watch(member(i%orgMembers), member((i+1)%orgMembers))
		if i%busyEvery == 0 {
			repo.OpenPull("alice", "A sample pull request", "").Ask("alice", member(i%orgMembers))
		}
		o.repos = append(o.repos, repo)
	}
	age = 0
	o.forge.SetQuota(5000)
	o.API.Post("/api/admin/connections", rig.JSON{"name": "corp", "kind": "github", "url": o.forge.URL, "secret": forgetest.Secret})
	repeat(t, orgMembers, 8, func(i int) error {
		if err := succeed(o.API, "POST", "/api/admin/users", rig.JSON{"login": member(i), "email": member(i) + "@example.com"}); err != nil {
			return err
		}
		return succeed(o.API, "PUT", fmt.Sprint(orgAPI, "/identities/", o.forge.ID(member(i))), rig.JSON{"login": member(i)})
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

// hookTimes sends a comment's webhook every 20 ms until done says to stop, and gives the sorted times that Belfry took to answer.
func (o largeOrg) hookTimes(issue *forgetest.Thread, done func(sent int) bool) (times []time.Duration) {
	for !done(len(times)) {
		for _, delivery := range o.forge.Capture(func() { issue.Comment("alice", "A sample comment") }) {
			times = append(times, timed(delivery.Send))
		}
		time.Sleep(20 * time.Millisecond)
	}
	slices.Sort(times)
	return times
}

func (o largeOrg) counted(do func()) int {
	before := o.forge.Counted()
	do()
	return o.forge.Counted() - before
}

func measureLargeOrg(t *testing.T, way string, hasBase bool) {
	o := startLargeOrg(t, hasBase)
	count := func(workload string, got, goal int) {
		report(row{workload + ", " + way, strconv.Itoa(got), "", "", fmt.Sprint("at most ", goal), got <= goal})
	}
	var issue *forgetest.Thread
	count("GitHub, 3,000 repositories and 2,000 members: counted requests until an event arrives", o.counted(func() {
		o.API.Put(orgAPI+"/token", rig.JSON{"token": forgetest.Token})
		time.Sleep(time.Second) // What happens in the second of connecting counts as history.
		issue = o.repos[orgRepos-1].OpenIssue("alice", "First", "@"+member(7))
		o.awaitLine(member(7), "First")
	}), 5000)

	during := o.hookTimes(issue, func(sent int) bool { return sent%25 == 24 && o.state().PausedUntil != nil })
	t.Logf("the first hour's sync made %d counted requests, and left %d repositories", o.forge.Counted(), o.state().Remaining)
	usual := o.hookTimes(issue, func(sent int) bool { return sent == 51 })[25]
	reportCost("the longest wait of a webhook during that sync, "+way, during[len(during)-1], "usual", usual, 100)

	pull := o.repos[0].OpenPull("alice", "Second", "")
	rig.Eventually(t, "no event waits", func() bool { return o.state().Deferred == 0 })
	count("counted requests for a request to a team while that sync is paused", o.counted(func() {
		pull.AskTeam("alice", "team5")
		o.awaitLine(member(50), "Second")
	}), 3)

	// In place of waiting for hours, the quota is raised. The call ends the first sync, and runs a second.
	o.forge.SetQuota(1_000_000)
	o.syncNow()
	report(row{"counted requests of the first two syncs, " + way, strconv.Itoa(o.forge.Counted()), "", "", "", true})
	calls := o.forge.Calls("")
	count("counted requests of a sync when nothing has changed", o.counted(o.syncNow), 300)
	t.Logf("that sync made %d requests in all", o.forge.Calls("")-calls)
	held := mebibytes(t, o.PID(), "VmHWM")
	report(row{"peak memory in all that, " + way, fmt.Sprintf("%.0f MiB", held), "", "", "at most 256 MiB", held <= 256})
}

// syncNow waits by asking, since a sync may take longer than the client's patience.
func (o largeOrg) syncNow() {
	time.Sleep(time.Second)
	began := time.Now()
	_, _ = o.API.Try("POST", orgAPI+"/sync", nil)
	for deadline := began.Add(15 * time.Minute); ; time.Sleep(time.Second) {
		if state := o.state(); state.SyncedAt != nil && state.SyncedAt.After(began) && state.Remaining == 0 {
			o.t.Logf("a sync took %s", span(time.Since(began)))
			return
		}
		if time.Now().After(deadline) {
			o.t.Fatal("the sync does not end")
		}
	}
}
