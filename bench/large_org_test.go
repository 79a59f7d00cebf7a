//go:build bench

package bench

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
	"belfry/e2e/rig"
)

// The ways into an organization's repositories, as statements on its id and a person's. No API of a local organization has the first two.
var waysIn = []struct {
	name       string
	statements []string
}{
	{"a base permission", []string{
		"INSERT INTO org_members VALUES (?1, ?2, 0)",
		"INSERT OR IGNORE INTO member_grants (repo_id, org_id, permission, kinds, is_base) SELECT id, ?1, 1, 7, 1 FROM repos WHERE org_id = ?1 AND ?2",
	}},
	{"a team", []string{
		"INSERT INTO teams (org_id, forge_id, name) VALUES (?1, 0, 'team' || ?2)",
		"INSERT INTO team_members (team_id, person_id) SELECT id, ?2 FROM teams WHERE org_id = ?1 AND name = 'team' || ?2",
		"INSERT INTO team_grants SELECT r.id, t.id, 1, 7 FROM repos r, teams t WHERE r.org_id = ?1 AND t.org_id = ?1 AND t.name = 'team' || ?2",
	}},
	{"direct grants", []string{"INSERT INTO grants (repo_id, person_id, permission, kinds, has_confidential) SELECT id, ?2, 1, 7, 0 FROM repos WHERE org_id = ?1"}},
}

// orgReaders may read every repository of one organization.
type orgReaders struct {
	byWay   []reader // with an unread line in each repository
	few     reader   // with 20 unread lines
	pulls   []string // the paths in the API of those lines' threads
	comment func()   // on a thread that all of them follow
}

func (b belfrySide) addOrgReaders(org string, repos int) (o orgReaders) {
	admit := func(login string, way int) reader {
		r := b.newReader(login)
		for _, statement := range waysIn[way].statements {
			b.file.do(statement, b.file.number("SELECT id FROM orgs WHERE slug = ?", org), b.file.number("SELECT id FROM people WHERE login = ?", login))
		}
		return r
	}
	for way := range waysIn {
		o.byWay = append(o.byWay, admit(fmt.Sprint(org, "-reader", way), way))
		b.API.As(o.byWay[way].login).Put("/api/orgs/"+org+"/subscription", nil)
	}
	o.few = admit(org+"-few", 0)
	repeat(b.t, repos, 16, func(i int) error {
		pull := rig.JSON{"title": "A sample pull request"}
		if i < 20 {
			pull["body"] = "@" + o.few.login
		}
		return succeed(b.API, http.MethodPost, "/api/repos/"+org+"/"+agedRepo(i)+"/pulls", pull)
	})
	for i := range repos {
		repo := org + "/" + agedRepo(i)
		o.pulls = append(o.pulls, fmt.Sprint("/api/repos/", repo, "/pulls/", b.file.number("SELECT max(number) FROM threads WHERE repo_id = ?", b.file.repoID(repo))))
	}
	o.comment = func() { b.API.Post(o.pulls[0]+"/comments", sampleComment) }
	return o
}

// badge times the poll that every page makes, after something has happened.
func (r reader) badge(after func()) func() time.Duration {
	return func() time.Duration {
		after()
		return get(r.browser, "/live")()
	}
}

func nothing() {}

func TestLargeOrganization(t *testing.T) {
	b := startBelfry(t, nil)
	b.API.Post("/api/orgs", rig.JSON{"login": "small"})
	repeat(t, agedRepos/10, 16, func(i int) error {
		return succeed(b.API, http.MethodPost, "/api/orgs/small/repos", rig.JSON{"name": agedRepo(i), "private": true})
	})
	large, small := b.addOrgReaders("acme", agedRepos), b.addOrgReaders("small", agedRepos/10)
	for i, way := range waysIn {
		b.wantBadge(large.byWay[i].login, agedRepos)
		b.wantBadge(small.byWay[i].login, agedRepos/10)
		many, few := alternate(101, large.byWay[i].badge(nothing), small.byWay[i].badge(nothing))
		orgSection.report("the badge, with unread lines in 3,000 repositories, read through "+way.name, cost(many, "300 repositories", few), badgeGoal)
	}
	many, few := alternate(51, large.byWay[0].badge(large.comment), small.byWay[0].badge(small.comment))
	orgSection.report("the badge at 3,000 repositories, just after a new event", cost(many, "300 repositories", few), badgeGoal)
	for _, r := range []reader{large.byWay[1], small.byWay[1]} {
		b.API.As(r.login).Post(inboxAPI+"/mutes", rig.JSON{"subject_type": "bots"})
	}
	many, few = alternate(101, large.byWay[1].badge(nothing), small.byWay[1].badge(nothing))
	orgSection.report("the badge at 3,000 repositories, with all bots muted", cost(many, "300 repositories", few), badgeGoal)
	loseAccess := func() {
		b.file.do("UPDATE repos SET public_kinds = 7 - public_kinds WHERE slug = 'small/" + agedRepo(1) + "'")
	}
	many, few = alternate(21, large.byWay[0].badge(loseAccess), small.byWay[0].badge(loseAccess))
	orgSection.report("the first badge after a repository's access has changed", cost(many, "300 repositories", few), atMost(2))
	many, few = alternate(101, large.few.badge(nothing), small.few.badge(nothing))
	orgSection.report("the badge, with 20 unread lines and access to 3,000 repositories", cost(many, "300 repositories", few), badgeGoal)

	b.measureBadgeWithoutToken()
	b.measurePages(large.byWay[0], large.pulls)
}

func (b belfrySide) measureBadgeWithoutToken() {
	b.API.Post("/api/admin/connections", rig.JSON{"name": "corp", "kind": "github", "url": "https://github.example", "secret": forgetest.Secret})
	withLines := func(id, lines int) reader {
		r := b.newReader(fmt.Sprint("assignee", id))
		b.API.Put(fmt.Sprint("/api/admin/connections/corp/identities/", id), rig.JSON{"login": r.login})
		assignee, sender := rig.JSON{"id": id, "login": r.login}, rig.JSON{"id": 9999, "login": "lead"}
		repeat(b.t, lines, 16, func(i int) error {
			payload, err := json.Marshal(rig.JSON{
				"action": "assigned", "sender": sender, "assignee": assignee,
				"repository": rig.JSON{"id": id*10 + i%10, "owner": rig.JSON{"id": 1, "login": "acme"}, "full_name": fmt.Sprint("acme/repo", id, i%10), "private": true},
				"issue":      rig.JSON{"number": i + 1, "title": "A sample issue", "state": "open", "user": sender, "assignees": []rig.JSON{assignee}, "created_at": time.Now(), "updated_at": time.Now()},
			})
			if err != nil {
				return err
			}
			return b.sendHook(forgetest.Request{Kind: model.GitHub, Event: "issues", Payload: string(payload)})
		})
		b.wantBadge(r.login, lines)
		return r
	}
	many, few := alternate(101, withLines(5001, 10_000).badge(nothing), withLines(5002, 1000).badge(nothing))
	orgSection.report("the badge without a token, at 10,000 lines", cost(many, "1,000 lines", few), tokenlessGoal)
}

// measurePages has everyone in a team, a collaborator of one repository and linked to a forge, and asks the reader for a review in every repository.
func (b belfrySide) measurePages(r reader, pulls []string) {
	admin := b.newReader("admin2")
	b.file.do("UPDATE users SET is_admin = 1 WHERE login = 'admin2'")
	repeat(b.t, agedPeople, 16, func(i int) error {
		for address, body := range map[string]rig.JSON{
			"/api/orgs/acme/teams/everyone/members/" + sample(i):       nil,
			"/api/repos/acme/api/collaborators/" + sample(i):           {"permission": "read"},
			fmt.Sprint("/api/admin/connections/corp/identities/", i+1): {"login": sample(i), "forge_login": sample(i)},
		} {
			if err := succeed(b.API, http.MethodPut, address, body); err != nil {
				return err
			}
		}
		return nil
	})
	repeat(b.t, agedRepos, 16, func(i int) error {
		return succeed(b.API, http.MethodPost, pulls[i]+"/requested_reviewers", rig.JSON{"reviewers": []string{r.login}})
	})
	measure := func(c rig.Client, addresses ...string) {
		for _, address := range addresses {
			size := len(c.Get(address).Body)
			orgSection.report("`"+address+"`", duration(median(9, get(c, address)), fmt.Sprint(size/1000, " kB")), noGoal)
		}
	}
	measure(r.browser, "/notifications", fmt.Sprint("/live?after=", int64(1)<<50), "/reviews", "/repos", "/repos?show=watched&q=2999", "/settings/notifications",
		"/notifications/history", "/notifications/suggestions?before=repo:2999", "/acme/"+agedRepo(0)+"/pull/"+path.Base(pulls[0]))
	measure(b.API.As(r.login), inboxAPI, "/api/user/reviews?limit=50", "/api/user/reviews", "/api/repos")
	measure(admin.browser, "/admin/people", "/admin/orgs/acme", "/admin/orgs/acme/repos/api", "/admin/connections/corp", "/admin/status", "/admin/bots")
	measure(b.API, "/api/admin/connections/corp/identities")
}
