package forgetest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"belfry/app/model"
)

func (gitea) scopes() []string {
	return []string{"write:issue", "write:notification", "write:repository", "read:user"}
}

// checkScopes asks for the scope of the route's category. To write is also to read.
func (g gitea) checkScopes(_ http.Header, r *http.Request, token *OwnToken) object {
	path := strings.Split(strings.TrimPrefix(r.URL.Path, "/api/v1/"), "/")
	category := map[string]string{
		"notifications": "notification", "user": "user", "packages": "package", "orgs": "organization", "teams": "organization",
		"repos": "repository", "repositories": "repository",
	}[path[0]]
	if category == "repository" && slices.Contains(path, "issues") {
		category = "issue"
	}
	needed := []string{category}
	if r.URL.Path == "/api/v1/user/orgs" {
		needed = append(needed, "organization")
	}
	level := map[bool]string{true: "read:", false: "write:"}[r.Method == http.MethodGet]
	if category != "" && slices.ContainsFunc(needed, func(c string) bool { return !token.hasAny("all", "write:"+c, level+c) }) {
		const refusal = "token does not have at least one of required scope(s)"
		required := model.Map(needed, func(c string) string { return level + c })
		if g.isForgejo() {
			return object{"message": fmt.Sprintf("%s: %v", refusal, required)}
		}
		return object{"message": fmt.Sprintf("%s, required=%v, token scope=%s", refusal, required, strings.Join(token.scopes, ","))}
	}
	isOfPrivateRepo := func(repo *Repo) bool {
		return repo.isPrivate && (strings.HasPrefix(r.URL.Path+"/", "/api/v1/repos/"+repo.fullName()+"/") || r.URL.Path == fmt.Sprint("/api/v1/repositories/", repo.ID))
	}
	if token.hasAny("public-only") && slices.ContainsFunc(g.shownRepos(), isOfPrivateRepo) {
		return object{"message": "token scope is limited to public " + map[bool]string{true: "issues", false: "repos"}[category == "issue"]}
	}
	return nil
}

// notify tells whoever an event names even if they have unsubscribed, and does not subscribe them.
func (g gitea) notify(t *Thread, e event) {
	people, inTeams := t.repo.org.mentioned(e)
	told := slices.Concat(e.addressees(), people, inTeams)
	if slices.Contains([]eventKind{opened, commented, reviewed, closed, reopened, readied, pushed, dismissed}, e.kind) {
		candidates := slices.Concat(t.participants(), t.repo.watchers, model.Map(g.everyone(), func(a *Account) string { return a.login }))
		slices.Sort(candidates)
		told = append(told, filter(slices.Compact(candidates), func(login string) bool { return g.isWatching(login, t, !t.isDraft || e.kind == opened) })...)
	}
	for _, login := range without(told, e.actor) {
		g.accountOf(login).renew(t, "", e)
	}
}

func (g gitea) isWatching(login string, t *Thread, countsRepo bool) bool {
	if isSubscribed, hasChosen := g.accountOf(login).choices[t]; hasChosen {
		return isSubscribed
	}
	return slices.Contains(t.participants(), login) || countsRepo && slices.Contains(t.repo.watchers, login)
}

// Gitea's inbox has no releases, commits or runs.
func (gitea) notifyOfNews(*Repo, news) {}

func (g gitea) markRead(n *notification) { g.setStatus(n, "read") }

func (g gitea) setStatus(n *notification, status string) {
	n.isUnread, n.isPinned, n.updatedAt = status == "unread", status == "pinned", g.second()
}

func (gitea) statusOf(n *notification) string {
	if n.isPinned {
		return "pinned"
	}
	return map[bool]string{true: "unread", false: "read"}[n.isUnread]
}

func (g gitea) inboxRoutes() {
	const thread, subscriptions = " /api/v1/notifications/threads/{id}", " /api/v1/repos/{org}/{repo}/issues/{n}/subscriptions"
	f := g.Forge
	handle(f, "GET /api/v1/user", f.itself, func(r *http.Request, _ *Forge) any { return f.user(f.callerLogin(r)) })
	handleOwn(f, "GET /api/v1/user/teams", func(header http.Header, r *http.Request, a *Account) any {
		teams := a.memberships(teamsWithOwners, func(o *Org, t *team) object {
			return with(g.team(t), object{"organization": with(g.org(o), object{"name": o.name})})
		})
		return append(unpaged{}, realPage(f, header, r, teams, f.realPageSize(r))...)
	})
	handleOwn(f, "GET /api/v1/notifications", g.listNotifications)
	handleOwn(f, "GET /api/v1/notifications/new", func(_ http.Header, _ *http.Request, a *Account) any {
		return object{"new": len(a.newestFirst(func(n *notification) bool { return n.isUnread }))}
	})
	handle(f, "GET"+thread, f.findNotification, func(_ *http.Request, n *notification) any { return g.notification(n) })
	handle(f, "PATCH"+thread, f.findNotification, func(r *http.Request, n *notification) any {
		g.setStatus(n, cmp.Or(r.FormValue("to-status"), "read"))
		return reply{http.StatusResetContent, g.notification(n)}
	})
	handleOwn(f, "GET /api/v1/repos/issues/search", g.search)
	handle(f, "GET"+subscriptions+"/check", f.findThread, func(r *http.Request, t *Thread) any {
		isWatching := g.isWatching(f.callerLogin(r), t, true)
		return object{"subscribed": isWatching, "ignored": !isWatching}
	})
	for method, wanted := range map[string]bool{"PUT": true, "DELETE": false} {
		handle(f, method+subscriptions+"/{login}", f.findThread, func(r *http.Request, t *Thread) any {
			login := f.callerLogin(r)
			if !strings.EqualFold(r.PathValue("login"), login) {
				return Forbidden
			}
			if g.isWatching(login, t, true) == wanted {
				return reply{status: http.StatusOK}
			}
			f.accountOf(login).choices[t] = wanted
			return reply{status: http.StatusCreated}
		})
	}
}

func (g gitea) listNotifications(header http.Header, r *http.Request, a *Account) any {
	statuses := r.URL.Query()["status-types"]
	if len(statuses) == 0 {
		statuses = []string{"unread", "pinned"}
	}
	wantsAll, isInTime := r.FormValue("all") == "true", isWithin(r, "since", "before")
	found := a.newestFirst(func(n *notification) bool {
		return (wantsAll || slices.Contains(statuses, g.statusOf(n))) && isInTime(n.updatedAt)
	})
	// Within one second the order is the database's.
	slices.SortFunc(found, func(a, b *notification) int { return cmp.Or(b.updatedAt.Compare(a.updatedAt), cmp.Compare(a.id, b.id)) })
	header.Set("X-Total-Count", strconv.Itoa(len(found)))
	return unpaged(each(pageOf(r, found, g.realPageSize(r)), g.notification))
}

// notification keeps its subject once the person may not read it. Forgejo keeps the repository too.
func (g gitea) notification(n *notification) object {
	listed := object{
		"id": n.id, "unread": n.isUnread, "pinned": n.isPinned, "updated_at": n.updatedAt, "repository": nil,
		"url": fmt.Sprint(g.URL, "/api/v1/notifications/threads/", n.id),
	}
	repo := n.subject.home()
	if g.caller.owner.mayRead(n.subject) || g.isForgejo() {
		listed["repository"] = g.repository(repo)
	}
	about := object{"title": n.subject.heading(), "type": "Repository", "state": "", "url": "/" + repo.fullName(), "html_url": repo.url()}
	if t, is := n.subject.(*Thread); is {
		about = with(about, object{
			"type": map[bool]string{true: "Pull", false: "Issue"}[t.isPull], "state": t.state, "html_url": g.threadURL(t),
			"url": fmt.Sprint(g.URL, "/api/v1/repos/", repo.fullName(), "/issues/", t.Number),
		})
	}
	return with(listed, object{"subject": about})
}

func (gitea) threadURL(t *Thread) string {
	return fmt.Sprint(t.repo.url(), map[bool]string{true: "/pulls/", false: "/issues/"}[t.isPull], t.Number)
}

func (g gitea) search(header http.Header, r *http.Request, a *Account) any {
	state, kind, isInTime := cmp.Or(r.FormValue("state"), "open"), r.FormValue("type"), isWithin(r, "since", "before")
	only := func(key string, holds bool) bool { return holds || r.FormValue(key) != "true" }
	found := backwards(g.shownThreads(func(t *Thread) bool {
		return (state == "all" || (state == "open") == (t.state == model.Open)) && (kind == "" || (kind == "pulls") == t.isPull) &&
			isInTime(t.updatedAt()) && only("created", t.author() == a.login) && only("assigned", slices.Contains(t.assignees, a.login)) &&
			only("review_requested", t.awaits(a.login) && t.author() != a.login) && (!t.repo.isPrivate || !g.caller.hasAny("public-only"))
	}))
	return unpaged(each(realPage(g.Forge, header, r, found, g.realPageSize(r)), func(t *Thread) object {
		repo := object{"id": t.repo.ID, "name": t.repo.name, "owner": t.repo.org.name, "full_name": t.repo.fullName()}
		return with(g.issue(t), object{"html_url": g.threadURL(t), "repository": repo})
	}))
}
