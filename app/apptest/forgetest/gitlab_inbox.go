package forgetest

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"belfry/app/model"
)

func (gitLab) scopes() []string { return []string{"api"} }

func (gitLab) checkScopes(_ http.Header, r *http.Request, token *OwnToken) object {
	accepted := []string{"api"}
	switch {
	case r.URL.Path == "/api/v4/personal_access_tokens/self":
		return nil
	case r.URL.Path == "/api/v4/user":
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
	handle(f, "POST /api/v4/todos/{id}/mark_as_done", f.findNotification, func(_ *http.Request, n *notification) any {
		g.markRead(n)
		return reply{http.StatusCreated, g.todo(n)}
	})
	for segment, wantsPulls := range gitLabSegments {
		handleOwn(f, "GET /api/v4"+segment, func(header http.Header, r *http.Request, a *Account) any {
			found := backwards(f.shownThreads(func(t *Thread) bool { return t.isPull == wantsPulls && g.isListed(r, a.login, t) }))
			if r.FormValue("order_by") == "updated_at" {
				slices.SortStableFunc(found, lastUpdatedFirst)
			}
			if r.FormValue("sort") == "asc" {
				slices.Reverse(found)
			}
			return tagged(header, r, unpaged(each(realPage(f, header, r, found, f.realPageSize(r)), g.listed)))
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
	handle(f, gitLabProject+"/merge_requests/{n}/reviewers", g.finder(true), func(_ *http.Request, t *Thread) any {
		return unpaged(each(t.reviewers, func(login string) object { return object{"user": g.account(login), "state": g.reviewState(login, t)} }))
	})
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
	return isInScope && (state == "all" || state == gitLabStates[t.state]) && isWithin(r, "updated_after", "updated_before")(t.updatedAt()) &&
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

func (gitLab) reviewState(login string, t *Thread) string {
	reviews := filter(t.eventsOf(reviewed), func(e event) bool { return e.actor == login })
	if slices.Contains(t.awaitedPeople(), login) {
		return "unreviewed"
	}
	return map[model.Verdict]string{
		model.Approved: "approved", model.ChangesRequested: "requested_changes", model.Commented: "reviewed",
	}[reviews[len(reviews)-1].verdict]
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
