package forgetest

import (
	"slices"
)

func (gitHub) features() map[Feature]Way {
	features := map[Feature]Way{}
	for _, feature := range []Feature{
		Drafts, Labels, Sizes, PullPushes, ChangeRequests, LineReviews, Dismissals, Unassigning, Reopening, CommentDeletion,
		RepoDeletion, Moves, MergeQueue, Pushes, Pushers, Statuses, Runs, Workflows, StartupFailures, Releases,
		Discussions, CommitComments, Deployments, DependencyAlerts, CodeAlerts, SecretAlerts,
	} {
		features[feature] = BothWays
	}
	features[PullDeletion] = ByCatchUp // Only GitHub's staff delete a pull request, and no event tells of it.
	return features
}

func (g gitHub) newsWebhooks(r *Repo, n news) []webhook {
	var sent []webhook
	switch n := n.(type) {
	case *push:
		sent = g.pushWebhooks(n)
	case runNews:
		sent = g.runWebhooks(n.Run)
	case jobNews:
		sent = g.jobWebhooks(n.job)
	case *status:
		sent = g.statusWebhooks(n)
	case *release:
		for _, action := range []string{"created", "published", "released"} {
			sent = append(sent, g.sent("release", action, n.author, object{"release": g.release(n)}))
		}
	case discussionNews:
		sent = g.discussionWebhooks(n)
	case *commitComment:
		sent = []webhook{g.sent("commit_comment", "created", n.actor, object{"comment": g.commitComment(n)})}
	case *Alert:
		sent = g.alertWebhooks(n)
	case *Deployment:
		sent = g.deploymentWebhooks(n)
	case repoDeletion:
		sent = []webhook{g.sent("repository", "deleted", n.actor, nil)}
	}
	for i, w := range sent {
		sent[i].body = with(object{"repository": g.repository(r)}, w.body)
	}
	return sent
}

func (g gitHub) sent(event, action, sender string, fields object) webhook {
	body := with(fields, object{"sender": g.user(sender)})
	if action != "" {
		body["action"] = action
	}
	return webhook{event, body}
}

func (gitHub) isSubscribed(events []string, w webhook) bool {
	return slices.Contains(events, w.event) || slices.Contains(events, "*")
}

func (gitHub) olderEvents() []string {
	return []string{
		"member", "membership", "organization", "team", "team_add", "repository", "public",
		"issues", "issue_comment", "pull_request", "pull_request_review", "pull_request_review_comment",
		"release", "status", "check_run", "check_suite", "workflow_run",
	}
}
