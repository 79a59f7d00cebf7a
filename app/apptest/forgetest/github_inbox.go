package forgetest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

func (gitHub) scopes() []string { return []string{"notifications", "repo"} }

func (gitHub) checkScopes(header http.Header, r *http.Request, token *OwnToken) object {
	var accepted []string
	switch {
	case strings.HasPrefix(r.URL.Path, "/api/v3/notifications"):
		accepted = []string{"notifications", "repo"}
	case r.URL.Path == "/api/v3/user/teams":
		accepted = []string{"admin:org", "read:org", "repo", "user", "write:org"}
	}
	refusal := "Resource not accessible by personal access token"
	if !token.isFineGrained {
		header.Set("X-OAuth-Scopes", strings.Join(token.scopes, ", "))
		header.Set("X-Accepted-OAuth-Scopes", strings.Join(accepted, ", "))
		refusal = "Missing one of the scopes: " + strings.Join(accepted, ", ")
	}
	if accepted == nil || token.hasAny(accepted...) {
		return nil
	}
	return object{"message": refusal, "status": "403"}
}

// SetPollInterval sets what GitHub asks for in X-Poll-Interval, which is otherwise a minute.
func (f *Forge) SetPollInterval(interval time.Duration) {
	defer f.lock()()
	f.pollInterval = interval
}

func (g gitHub) inboxRoutes() {
	const thread = " /api/v3/notifications/threads/{id}"
	f := g.Forge
	find := func(r *http.Request) *notification {
		if n := f.findNotification(r); n != nil && f.caller.owner.mayRead(n.subject) {
			return n
		}
		return nil
	}
	handleOwn(f, "GET /api/v3/notifications", g.listNotifications)
	handle(f, "GET"+thread, find, func(_ *http.Request, n *notification) any { return g.notification(n) })
	handle(f, "PATCH"+thread, find, func(_ *http.Request, n *notification) any {
		g.markRead(n)
		return reply{status: http.StatusResetContent}
	})
	// What is done is still listed among all, like any that is read.
	handle(f, "DELETE"+thread, find, func(_ *http.Request, n *notification) any {
		g.markRead(n)
		n.isDone = true
		return reply{status: http.StatusNoContent}
	})
	handle(f, "GET"+thread+"/subscription", find, func(_ *http.Request, n *notification) any { return g.subscription(n) })
	handle(f, "PUT"+thread+"/subscription", find, g.setSubscription)
	// Someone who watches the repository goes on hearing of the thread.
	handle(f, "DELETE"+thread+"/subscription", find, func(_ *http.Request, n *notification) any {
		a := f.caller.owner
		delete(a.reasons, n.subject)
		a.choices[n.subject] = false
		if slices.Contains(n.subject.home().watchers, a.login) {
			delete(a.choices, n.subject)
		}
		return reply{status: http.StatusNoContent}
	})
	handleOwn(f, "GET /api/v3/search/issues", g.search)
	handleOwn(f, "GET /api/v3/user/teams", func(header http.Header, r *http.Request, a *Account) any {
		teams := a.memberships(plainTeams, func(o *Org, t *team) object {
			return with(g.team(t), longAgo(), object{"organization": g.org(o)})
		})
		return append(unpaged{}, realPage(f, header, r, teams, f.realPageSize(r))...)
	})
}

// listNotifications dates its answer by the newest notification, so reading one changes the ETag and not Last-Modified.
func (g gitHub) listNotifications(header http.Header, r *http.Request, a *Account) any {
	since, before := timeParam(r, "since"), timeParam(r, "before")
	wantsAll, wantsOwn := r.FormValue("all") == "true", r.FormValue("participating") == "true"
	found := a.newestFirst(func(n *notification) bool {
		return (wantsAll || n.isUnread) && (!wantsOwn || n.reason != "subscribed") &&
			n.updatedAt.After(since) && (before.IsZero() || n.updatedAt.Before(before)) && a.mayRead(n.subject)
	})
	header.Set("X-Poll-Interval", strconv.Itoa(int(cmp.Or(g.pollInterval, time.Minute).Seconds())))
	if len(found) > 0 {
		header.Set("Last-Modified", found[0].updatedAt.Format(http.TimeFormat))
		known, err := http.ParseTime(r.Header.Get("If-Modified-Since"))
		if err == nil && r.Header.Get("If-None-Match") == "" && !found[0].updatedAt.After(known) {
			return reply{status: http.StatusNotModified}
		}
	}
	return tagged(header, r, unpaged(each(realPage(g.Forge, header, r, found, askedSize(r, "per_page", 50, 50)), g.notification)))
}

func (g gitHub) notificationURL(n *notification) string {
	return fmt.Sprint(g.URL, "/api/v3/notifications/threads/", n.id)
}

func (g gitHub) notification(n *notification) object {
	listed := object{
		"id": strconv.FormatInt(n.id, 10), "unread": n.isUnread, "reason": n.reason, "updated_at": n.updatedAt, "last_read_at": nil,
		"subject": g.subject(n), "url": g.notificationURL(n), "subscription_url": g.notificationURL(n) + "/subscription",
		"repository": g.briefRepository(n.subject.home()),
	}
	if !n.readAt.IsZero() {
		listed["last_read_at"] = n.readAt
	}
	return listed
}

func (g gitHub) subject(n *notification) object {
	repo := g.apiURL(n.subject.home())
	at := func(kind, path string, id any) object {
		url := fmt.Sprint(repo, path, id)
		return object{"title": n.subject.heading(), "type": kind, "url": url, "latest_comment_url": url}
	}
	switch s := n.subject.(type) {
	case *Thread:
		about := at("Issue", "/issues/", s.Number)
		if s.isPull {
			about = at("PullRequest", "/pulls/", s.Number)
		}
		if n.cause.kind == commented {
			about["latest_comment_url"] = fmt.Sprint(repo, "/issues/comments/", n.cause.id)
		}
		return about
	case *Discussion:
		return with(at("Discussion", "/discussions/", s.Number), object{"latest_comment_url": nil})
	case *Commit:
		return with(at("Commit", "/commits/", s.SHA), object{"latest_comment_url": fmt.Sprint(repo, "/comments/", n.cause.id)})
	case *release:
		return at("Release", "/releases/", s.id)
	case *notice:
		return object{"title": s.title, "type": s.kind, "url": nil, "latest_comment_url": nil}
	default:
		return nil
	}
}

func (g gitHub) subscription(n *notification) object {
	isIgnored := g.caller.owner.hasUnsubscribed(n.subject)
	return object{
		"subscribed": !isIgnored, "ignored": isIgnored, "reason": nil, "created_at": n.createdAt,
		"url": g.notificationURL(n) + "/subscription", "thread_url": g.notificationURL(n),
	}
}

func (g gitHub) setSubscription(r *http.Request, n *notification) any {
	var body struct{ Ignored bool }
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil && r.ContentLength != 0 {
		return Fault(http.StatusBadRequest)
	}
	a := g.caller.owner
	a.choices[n.subject], a.reasons[n.subject] = !body.Ignored, cmp.Or(a.reasons[n.subject], "manual")
	return g.subscription(n)
}
