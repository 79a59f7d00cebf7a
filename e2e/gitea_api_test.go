//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest/loopback"
	"belfry/app/forge"
	giteaapi "belfry/app/forge/gitea"
	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/e2e/gitea"
	"belfry/e2e/rig"
)

func TestGiteasAPIAnswersAsTheClientExpects(t *testing.T) {
	g := gitea.Start(t, "[api]\nMAX_RESPONSE_ITEMS = 2")
	for _, login := range []string{"alice", "bob", "carol", "dave", "erin", "frank"} {
		g.CreateUser(login)
	}
	g.CreateOrg("alice", "acme")
	g.CreateTeam("acme", "api", "bob", "carol", "dave")
	support := g.API.Post("/orgs/acme/teams", rig.JSON{
		"name": "support", "permission": "read", "includes_all_repositories": true, "units_map": map[string]string{"repo.issues": "read"},
	}).Created().ID
	g.AddTeamMember(support, "erin")
	repo := g.CreateRepo("acme", "api", true)
	repo.AddCollaborator("frank", "admin")
	personal := g.API.As("alice").Post("/user/repos", rig.JSON{"name": "notes", "private": true}).Created().ID
	token := g.CreateToken("alice", "belfry", "read:repository", "write:organization", "read:issue")
	api, ctx := giteaapi.NewAPI(g.URL, token), t.Context()

	began, err := api.Token(ctx)
	rig.Must(t, err)
	if _, err := giteaapi.NewAPI(g.URL, strings.Repeat("0", 40)).Token(ctx); !rest.Is(err, rest.BadToken) {
		t.Errorf("a wrong token: %v", err)
	}

	acme, err := api.Org(ctx, "ACME")
	rig.Must(t, err)
	found, err := api.RepoNamed(ctx, "acme/api")
	rig.Must(t, err)
	notes, err := api.Repo(ctx, personal)
	rig.Must(t, err)
	var got []string
	for _, r := range []forge.Repo{found, notes} {
		access, err := api.Access(ctx, r, forge.KnownOrg{})
		rig.Must(t, err)
		for _, reader := range access.Direct {
			got = append(got, fmt.Sprint(r.FullName, " ", reader.Login, " ", reader.Kinds, " ", reader.IsAdmin))
		}
		for _, team := range access.Teams {
			members, err := api.TeamMembers(ctx, "acme", team.Team)
			rig.Must(t, err)
			got = append(got, fmt.Sprint(r.FullName, " team ", team.Name, " of ", len(members), " ", team.Kinds, " ", team.IsAdmin))
		}
	}
	slices.Sort(got)
	want := []string{
		"acme/api frank 7 true", "acme/api team Owners of 1 7 true", "acme/api team api of 3 7 false", "acme/api team support of 1 1 false",
		"alice/notes alice 7 true",
	}
	if !slices.Equal(got, want) || len(acme.Members) != 5 || len(acme.Admins) != 1 || len(acme.Teams) != 3 {
		t.Errorf("readers %q\nof %+v", got, acme)
	}
	if erin, err := api.Reader(ctx, found, forge.Person{Login: "Erin"}); err != nil || erin.Kinds != model.ThreadKinds(model.Issue) {
		t.Errorf("asked about a member of a team that reads issues: %+v, %v", erin, err)
	}
	if _, err := api.Repo(ctx, 999); !rest.Is(err, rest.Missing) {
		t.Errorf("a repository that does not exist: %v", err)
	}
	outsider := giteaapi.NewAPI(g.URL, g.CreateToken("frank", "belfry", "read:organization"))
	if org, err := outsider.Org(ctx, "acme"); !rest.Is(err, rest.Forbidden) {
		t.Errorf("an outsider's token must not pass the public members off as all: %+v, %v", org, err)
	}

	alice := repo.As("alice")
	n := alice.OpenPull("limits", "WIP: Add rate limits", "")
	alice.API.Patch(fmt.Sprint("/pulls/", n), rig.JSON{"title": "Add rate limits", "assignees": []string{"dave"}})
	alice.RequestReview(n, "bob", "carol")
	repo.As("bob").API.Post(fmt.Sprintf("/pulls/%d/reviews", n), rig.JSON{
		"event": "REQUEST_CHANGES", "body": "See the line", "comments": []rig.JSON{{"path": "README.md", "new_position": 1, "body": "Ask @frank"}},
	})
	alice.RequestTeamReview(n, "api") // after the review, which would answer it if both fell in one second
	alice.Comment(n, "@dave?")
	alice.API.Patch(fmt.Sprint("/pulls/", n), rig.JSON{"state": "closed"})
	changes, err := api.Changes(ctx, found, began.Now, nil)
	rig.Must(t, err)
	got = forge.Map(changes, func(c forge.Change) string {
		names := slices.Concat(c.Note.Mentions, forge.Map(c.People, func(p forge.Person) string { return p.Login }), forge.Map(c.Teams, func(t forge.Team) string { return t.Name }))
		return fmt.Sprint(c.Actor.Login, " ", c.Action, names, c.Verdict)
	})
	slices.Sort(got)
	want = []string{
		" seen[]", "alice assigned[dave]", "alice closed[]", "alice commented[dave]", "alice opened[]", "alice readied[]",
		"alice review_requested[api]", "alice review_requested[carol]", "bob line_commented[frank]", "bob reviewed[]changes_requested",
	}
	if !slices.Equal(got, want) {
		t.Errorf("changes %q\nwant    %q", got, want)
	}

	wantUpdates(t, api, found, alice)
	wantEveryStatus(t, api, found, alice)

	g.API.Patch("/admin/users/dave", rig.JSON{"login_name": "dave", "prohibit_login": true})
	if org, err := giteaapi.NewAPI(g.URL, g.Token).Org(ctx, "acme"); err != nil || len(org.Members) != 4 {
		t.Errorf("someone who may not sign in is no member: %+v, %v", org.Members, err)
	}

	url := "http://" + loopback.FreeAddr(t) + "/hooks/corp"
	for range 2 {
		rig.Must(t, api.CreateHook(ctx, "acme", url, "secret"))
	}
	var hooks []rig.Created
	g.API.Get("/orgs/acme/hooks").Into(&hooks)
	g.API.Patch(fmt.Sprint("/orgs/acme/hooks/", hooks[0].ID), rig.JSON{"active": false})
	if hook, err := api.Hook(ctx, "acme", url, 0); len(hooks) != 1 || hook.Fault != "is switched off" {
		t.Errorf("%d hooks; %+v, %v", len(hooks), hook, err)
	}
}

// wantUpdates pins what Gitea counts as an update, which decides what a catch-up finds.
func wantUpdates(t *testing.T, api forge.API, repo forge.Repo, alice gitea.Repo) {
	ctx := t.Context()
	now := func() model.Time {
		nextSecond()
		return model.At(time.Now().Truncate(time.Second))
	}
	n := alice.OpenPull("release/1", "Add a cache", "")
	comment := alice.Comment(n, "Never mind")
	since := now()
	alice.API.Delete(fmt.Sprint("/issues/comments/", comment))
	if changes, err := api.Changes(ctx, repo, since, nil); err != nil || len(changes) != 0 {
		t.Errorf("a deleted comment counts as an update: %+v, %v", changes, err)
	}
	changes, err := api.ThreadChanges(ctx, repo, model.Pull, int64(n), since)
	rig.Must(t, err)
	last := changes[len(changes)-1]
	if th := last.Thread; len(last.Comments) != 0 || th.BaseBranch != "main" || th.HeadBranch != "release/1" || th.Size != (model.Size{Files: 1, Additions: 1}) {
		t.Errorf("the pull request ends with %+v", last)
	}

	before := last.Thread.HeadSHA
	head := alice.As("bob").Push("release/1")
	rig.Eventually(t, "the push to count as an update of the repository", func() bool {
		repo, err = api.Repo(ctx, repo.ID)
		return err == nil && repo.PushedAt >= since
	})
	repo.DefaultBranch = "release/1"
	rig.Eventually(t, "the feed to have the push", func() bool {
		pushed, err := api.Head(ctx, repo, before)
		return err == nil && pushed.Actor.Login == "bob" && pushed.Push.SHA == head && pushed.Push.Before == before
	})

	alice.API.Delete(fmt.Sprint("/issues/", n))
	open, err := api.OpenNumbers(ctx, repo, model.Pull)
	if _, gone := api.ThreadChanges(ctx, repo, model.Pull, int64(n), since); err != nil || len(open) != 0 || !rest.Is(gone, rest.Missing) {
		t.Errorf("a deleted pull request: open are %v, %v; itself gives %v", open, err, gone)
	}
}

// wantEveryStatus pins that Gitea pages a commit's combined status, and gives the last result of each check.
func wantEveryStatus(t *testing.T, api forge.API, repo forge.Repo, alice gitea.Repo) {
	sha := alice.Push("main")
	var want []string
	for n := range 5 {
		name := fmt.Sprint("ci/test-", n)
		alice.SetStatus(sha, name, "pending")
		alice.SetStatus(sha, name, "failure")
		want = append(want, name+" failure")
	}
	results, err := api.Checks(t.Context(), repo, sha, 0)
	rig.Must(t, err)
	got := forge.Map(results, func(c forge.Change) string { return fmt.Sprint(c.Check.Name, " ", c.Check.State) })
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("the checks are %q", got)
	}
}
