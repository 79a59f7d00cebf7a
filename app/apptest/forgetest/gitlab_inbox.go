package forgetest

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

func (gitLab) scopes() []string { return []string{"api"} }

func (gitLab) checkScopes(_ http.Header, r *http.Request, token *OwnToken) object {
	accepted := []string{"api"}
	switch {
	case token.isFineGrained: // one that has been given no permission
		return object{
			"error":             "insufficient_granular_scope",
			"error_description": "Access denied: This operation requires a fine-grained personal access token with the following user permissions: [User: Read].",
		}
	case r.URL.Path == "/api/v4/personal_access_tokens/self":
		return nil
	case r.URL.Path == "/api/v4/user", r.URL.Path == "/api/v4/events":
		accepted = []string{"read_user", "api", "read_api"}
	case r.Method == http.MethodGet || r.URL.Path == graphQLPath:
		accepted = []string{"api", "read_api"}
	}
	if token.hasAny(accepted...) {
		return nil
	}
	return object{
		"error": "insufficient_scope", "scope": strings.Join(accepted, " "),
		"error_description": "The request requires higher privileges than provided by the access token.",
	}
}

func (g gitLab) inboxRoutes() {
	f := g.Forge
	handle(f, "GET /api/v4/user", f.itself, func(r *http.Request, _ *Forge) any { return g.account(f.callerLogin(r)) })
	handleOwn(f, "GET /api/v4/todos", g.listTodos)
	handleOwn(f, "GET /api/v4/events", g.ownEvents)
	handle(f, "POST /api/v4/todos/{id}/mark_as_done", f.findNotification, func(_ *http.Request, n *notification) any {
		g.markRead(n)
		return reply{http.StatusCreated, g.todo(n)}
	})
	for segment, wantsPulls := range gitLabSegments {
		handleOwn(f, "GET /api/v4"+segment, func(header http.Header, r *http.Request, a *Account) any {
			return g.threadPage(header, r, f.shownThreads(func(t *Thread) bool { return t.isPull == wantsPulls && g.isListed(r, a.login, t) }))
		})
		for action, wanted := range map[string]bool{"/subscribe": true, "/unsubscribe": false} {
			handle(f, "POST /api/v4/projects/{repo}"+segment+"/{n}"+action, g.finder(wantsPulls), func(r *http.Request, t *Thread) any {
				login := f.callerLogin(r)
				if g.follows(login, t) == wanted {
					return reply{status: http.StatusNotModified}
				}
				f.accountOf(login).choices[t] = wanted
				return reply{http.StatusCreated, with(g.listed(t), object{"subscribed": wanted})}
			})
		}
	}
}

// threadPage sorts a list of threads, which are oldest first, and cuts out the page that is asked for.
func (g gitLab) threadPage(header http.Header, r *http.Request, threads []*Thread) any {
	found := backwards(threads)
	if r.FormValue("order_by") == "updated_at" {
		slices.SortStableFunc(found, func(a, b *Thread) int { return g.touchedAt(b).Compare(g.touchedAt(a)) })
	}
	if r.FormValue("sort") == "asc" {
		slices.Reverse(found)
	}
	return tagged(header, r, unpaged(each(realPage(g.Forge, header, r, found, g.realPageSize(r)), g.listed)))
}

// touchedAt is a thread's updated_at under a person's own token. A comment moves that only if it has stood for over a minute.
func (g gitLab) touchedAt(t *Thread) (at time.Time) {
	if g.caller == nil || t.updatedAt().After(t.events[len(t.events)-1].at) {
		return t.updatedAt()
	}
	for _, e := range t.events {
		if e.kind != commented || e.at.Sub(at) > time.Minute {
			at = e.at
		}
	}
	return at
}

// numberedThreads answers a project's list with the filter iids[].
func (g gitLab) numberedThreads(req *http.Request, r *Repo, wantsPulls bool) unpaged {
	numbers, isUpdated := req.URL.Query()["iids[]"], isWithin(req, "updated_after", "updated_before")
	found := filter(r.matching(req, func(t *Thread) bool { return t.isPull == wantsPulls }), func(t *Thread) bool {
		return slices.Contains(numbers, strconv.FormatInt(t.Number, 10)) && isUpdated(g.touchedAt(t))
	})
	return each(pageOf(req, backwards(found), g.realPageSize(req)), g.listed)
}

// ownEvents has only the person's comments on issues and merge requests.
func (g gitLab) ownEvents(header http.Header, r *http.Request, a *Account) any {
	type comment struct {
		event
		on *Thread
	}
	var comments []comment
	for _, t := range g.shownThreads(func(*Thread) bool { return cmp.Or(r.FormValue("action"), "commented") == "commented" }) {
		for _, e := range filter(t.eventsOf(commented), func(e event) bool { return e.actor == a.login }) {
			comments = append(comments, comment{e, t})
		}
	}
	slices.SortFunc(comments, func(a, b comment) int { return cmp.Compare(a.id, b.id) })
	if r.FormValue("sort") != "asc" {
		slices.Reverse(comments)
	}
	return unpaged(each(realPage(g.Forge, header, r, comments, g.realPageSize(r)), func(c comment) object {
		return object{
			"project_id": c.on.repo.ID, "action_name": "commented on", "target_type": "Note", "target_id": c.id, "target_iid": c.id,
			"target_title": c.on.title, "author": g.account(c.actor), "created_at": c.at,
			"note": with(g.note(c.event, c.body), object{"noteable_type": g.targetType(c.on), "noteable_id": c.on.id, "noteable_iid": c.on.Number}),
		}
	}))
}

// isListed applies the filters of the lists that span all projects. A reviewer stays one after reviewing.
func (g gitLab) isListed(r *http.Request, login string, t *Thread) bool {
	has := func(role string, logins ...string) bool {
		id, name := r.FormValue(role+"_id"), r.FormValue(role+"_username")
		return id+name == "" || slices.ContainsFunc(logins, func(l string) bool { return l == name || strconv.FormatInt(g.id(l), 10) == id })
	}
	isInScope := map[string]bool{
		"all": true, "created_by_me": t.author() == login,
		"assigned_to_me": slices.Contains(t.assignees, login), "reviews_for_me": slices.Contains(t.reviewers, login),
	}[cmp.Or(r.FormValue("scope"), "created_by_me")]
	state := cmp.Or(r.FormValue("state"), "all")
	return isInScope && (state == "all" || state == gitLabStates[t.state]) && isWithin(r, "updated_after", "updated_before")(g.touchedAt(t)) &&
		has("author", t.author()) && has("assignee", t.assignees...) && has("reviewer", t.reviewers...)
}

// follows tells whether someone is subscribed, which all are who take part or have been named.
func (g gitLab) follows(login string, t *Thread) bool {
	a := g.accountOf(login)
	if isSubscribed, hasChosen := a.choices[t]; hasChosen {
		return isSubscribed
	}
	return a.latest[t] != nil || slices.Contains(t.participants(), login)
}

// groups has, under a person's own token, also the subgroups that they are in.
func (g gitLab) groups(r *http.Request, _ *Forge) any {
	groups := each(g.shownOrgs(), g.group)
	if a := g.findCaller(r); a != nil && r.FormValue("top_level_only") != "true" {
		groups = append(groups, a.memberships(plainTeams, func(o *Org, t *team) object {
			return object{"id": t.id, "parent_id": o.ID, "name": t.name, "path": t.name, "full_path": o.name + "/" + t.name}
		})...)
	}
	return groups
}

func (g gitLab) tokenItself(*http.Request, *Forge) any {
	token := object{"active": true, "revoked": false, "scopes": g.scopes(), "expires_at": nil}
	if g.caller != nil {
		token["scopes"], token["user_id"] = g.caller.scopes, g.id(g.caller.owner.login)
	}
	if expiry := g.tokenExpiry(); !expiry.IsZero() {
		token["expires_at"] = expiry.UTC().Format(time.DateOnly)
	}
	return token
}
