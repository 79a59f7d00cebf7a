package forgetest

import (
	"cmp"
	"fmt"
	"slices"

	"belfry/app/model"
)

func (g gitHub) notify(t *Thread, e event) {
	switch e.kind {
	case asked, assigned:
		reason := map[eventKind]string{asked: "review_requested", assigned: "assign"}[e.kind]
		for _, login := range e.addressees() {
			g.involve(login, t, reason)
			if login != e.actor {
				g.accountOf(login).renew(t, reason, e)
			}
		}
	case opened, commented, reviewed, closed, reopened, readied, pushed, dismissed, dequeued:
		g.notifyFollowers(t, e)
	default:
	}
}

// involve subscribes someone, also if they had unsubscribed. The reason stays until another replaces it.
func (g gitHub) involve(login string, s subject, reason string) {
	a := g.accountOf(login)
	a.reasons[s] = reason
	delete(a.choices, s)
}

// notifyFollowers tells those who take part in a thread, and the repository's watchers unless it is only a push.
func (g gitHub) notifyFollowers(s subject, e event) {
	own := map[eventKind]string{opened: "author", commented: "comment", reviewed: "comment", closed: "state_change", reopened: "state_change"}[e.kind]
	if own != "" {
		g.involve(e.actor, s, cmp.Or(g.accountOf(e.actor).reasons[s], own))
	}
	people, inTeams := s.home().org.mentioned(e)
	for _, login := range inTeams {
		g.involve(login, s, "team_mention")
	}
	for _, login := range people {
		g.involve(login, s, "mention")
	}
	watchers := s.home().watchers
	for _, login := range watchers {
		g.accountOf(login)
	}
	for _, a := range g.everyone() {
		reason := a.reasons[s]
		if reason == "" && e.kind != pushed && slices.Contains(watchers, a.login) {
			reason = "subscribed"
		}
		if reason != "" && a.login != e.actor && !a.hasUnsubscribed(s) {
			a.renew(s, reason, e)
		}
	}
}

func (g gitHub) notifyOfNews(r *Repo, n news) {
	tell := func(logins []string, s subject, reason string) {
		for _, login := range logins {
			g.accountOf(login).renew(s, reason, event{})
		}
	}
	switch n := n.(type) {
	case *release:
		tell(without(r.watchers, n.author), n, "subscribed")
	case discussionNews:
		g.notifyFollowers(n.discussion, n.event)
	case *commitComment:
		author := g.accountOf(n.commit.push.pusher)
		author.reasons[n.commit] = cmp.Or(author.reasons[n.commit], "author")
		g.notifyFollowers(n.commit, n.event)
	case runNews:
		if n.state() == model.CheckFailure {
			title := fmt.Sprintf("%s workflow run failed for %s branch", n.workflow, n.commit.push.branch)
			tell([]string{n.actor}, &notice{repo: r, kind: "CheckSuite", title: title}, "ci_activity")
		}
	case *Deployment:
		if n.approver == "" {
			title := n.creator + " requested your review to deploy to an environment"
			tell(n.reviewers, &notice{repo: r, kind: "WorkflowRun", title: title}, "approval_requested")
		}
	case *Alert:
		if n.kind == DependencyAlerts && n.dismisser == "" {
			admins := filter(r.readerLogins(), func(login string) bool { return r.roleOf(login) >= Maintainer })
			title := "Your repository has dependencies with security vulnerabilities"
			tell(admins, &notice{repo: r, kind: "RepositoryDependabotAlertsThread", title: title}, "security_alert")
		}
	}
}

// markRead leaves the notification's date as it is.
func (g gitHub) markRead(n *notification) { n.isUnread, n.readAt = false, g.second() }
