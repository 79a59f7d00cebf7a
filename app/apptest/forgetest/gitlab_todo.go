package forgetest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"belfry/app/model"
)

// notify makes to-dos only for those whom an event is addressed to. Most ways of acting on a thread end one's own.
func (g gitLab) notify(t *Thread, e event) {
	switch e.kind {
	case commented, pushed, labeled, unlabeled, unassigned:
		g.resolve(e.actor, t)
	case reviewed:
		g.resolve(e.actor, t)
		g.addReview(t, e)
	case closed:
		g.resolve(e.actor, t)
		g.resolveRequests(t)
	case asked:
		if e.person != e.actor {
			g.addOnce(e.person, t, "review_requested", e)
		}
	case assigned:
		if e.person != e.actor {
			g.resolve(e.actor, t)
			g.addOnce(e.person, t, "assigned", e)
		}
	case dequeued:
		merger := t.last(enqueued).actor
		g.addOnce(merger, t, "merge_train_removed", event{actor: merger})
	default:
	}
	g.addMentions(t, e)
}

// addReview tells the author and the assignees of a submitted review, which a bare approval is not.
// A reviewer's next review replaces their to-do, unless it comes within ten minutes.
func (g gitLab) addReview(t *Thread, e event) {
	if e.verdict == model.Approved {
		return
	}
	for _, login := range without(append(without(t.assignees, t.author()), t.author()), e.actor) {
		a := g.accountOf(login)
		if earlier := first(a.notifications, func(n *notification) bool {
			return n.isUnread && n.subject == subject(t) && n.reason == "review_submitted" && n.cause.actor == e.actor
		}); earlier != nil {
			if e.at.Sub(earlier.createdAt) <= 10*time.Minute {
				continue
			}
			g.markRead(earlier)
		}
		a.add(t, "review_submitted", e)
	}
}

// resolveRequests ends, for everyone, the to-dos that a merge request's end makes pointless.
func (g gitLab) resolveRequests(t *Thread) {
	if !t.isPull {
		return
	}
	for _, a := range g.accounts {
		for _, n := range a.notifications {
			if n.subject == subject(t) && slices.Contains([]string{"assigned", "review_requested", "build_failed"}, n.reason) {
				g.markRead(n)
			}
		}
	}
}

func (g gitLab) notifyOfNews(_ *Repo, n news) {
	switch n := n.(type) {
	case *commitComment:
		g.resolve(n.actor, n.commit)
		g.addMentions(n.commit, n.event)
	case runNews:
		switch t := n.commit.pull; {
		case t == nil || t.head != n.commit:
		case n.state() == model.CheckFailure:
			g.addOnce(t.author(), t, "build_failed", event{actor: t.author()})
		case n.attempt > 1 && !n.state().Ended(): // A retry ends all of the author's to-dos.
			g.resolve(t.author(), t)
		}
	}
}

// Conflict gives a merge request's author GitLab's to-do that it cannot be merged. Nothing else tells of that.
func (t *Thread) Conflict() *Thread {
	f := t.repo.org.f
	defer f.lock()()
	if g, is := f.dialect.(gitLab); is {
		g.addOnce(t.author(), t, "unmergeable", event{actor: t.author()})
	}
	return t
}

func (g gitLab) addMentions(s subject, e event) {
	people, inTeams := s.home().org.mentioned(e)
	for _, login := range slices.Compact(slices.Sorted(slices.Values(append(people, inTeams...)))) {
		isFirstWord := strings.HasPrefix(strings.ToLower(e.body), "@"+login)
		g.accountOf(login).add(s, map[bool]string{true: "directly_addressed", false: "mentioned"}[isFirstWord], e)
	}
}

// addOnce makes no to-do while one of the same action is pending.
func (g gitLab) addOnce(login string, s subject, action string, cause event) {
	a := g.accountOf(login)
	if !slices.ContainsFunc(a.notifications, func(n *notification) bool { return n.isUnread && n.subject == s && n.reason == action }) {
		a.add(s, action, cause)
	}
}

func (g gitLab) resolve(login string, s subject) {
	for _, n := range g.accountOf(login).notifications {
		if n.subject == s {
			g.markRead(n)
		}
	}
}

func (g gitLab) markRead(n *notification) {
	if n.isUnread {
		n.isUnread, n.isDone, n.updatedAt = false, true, g.second()
	}
}

// listTodos drops what the person may no longer read after it has cut the page, which may so be short.
func (g gitLab) listTodos(header http.Header, r *http.Request, a *Account) any {
	query := r.URL.Query()
	wantsPending := cmp.Or(query.Get("state"), "pending") == "pending"
	fits := func(key, value string) bool { return !query.Has(key) || query.Get(key) == value }
	fitsID := func(key string, id int64) bool { return fits(key, strconv.FormatInt(id, 10)) }
	found := backwards(filter(a.notifications, func(n *notification) bool {
		repo := n.subject.home()
		return n.isUnread == wantsPending && fits("action", n.reason) && fits("type", g.targetType(n.subject)) && slices.Contains(g.repos, repo) &&
			fitsID("project_id", repo.ID) && fitsID("group_id", repo.org.ID) && fitsID("author_id", g.id(n.cause.actor))
	}))
	shown := filter(realPage(g.Forge, header, r, found, g.realPageSize(r)), func(n *notification) bool { return a.mayRead(n.subject) })
	return tagged(header, r, unpaged(each(shown, g.todo)))
}

func (gitLab) targetType(s subject) string {
	switch s := s.(type) {
	case *Thread:
		return map[bool]string{true: "MergeRequest", false: "Issue"}[s.isPull]
	case *notice:
		return s.kind
	default:
		return "Commit"
	}
}

func (g gitLab) todo(n *notification) object {
	repo := n.subject.home()
	project := object{"id": repo.ID, "name": repo.name, "path": repo.name, "path_with_namespace": repo.fullName()}
	target, url, body := with(project, object{"web_url": repo.url()}), repo.url()+"/-/project_members?tab=access_requests", n.subject.heading()
	switch s := n.subject.(type) {
	case *Thread:
		target, url = g.listed(s), g.threadURL(s)
	case *Commit:
		target, url = g.commit(s), g.commitURL(s)
	}
	if n.reason == "build_failed" {
		url += "/pipelines"
	}
	if n.cause.kind == commented {
		url, body = fmt.Sprint(url, "#note_", n.cause.id), n.cause.body
	}
	return object{
		"id": n.id, "project": project, "author": g.account(n.cause.actor), "action_name": n.reason,
		"target_type": g.targetType(n.subject), "target": target, "target_url": url, "body": body,
		"state": map[bool]string{true: "pending", false: "done"}[n.isUnread], "created_at": n.createdAt, "updated_at": n.updatedAt,
	}
}
