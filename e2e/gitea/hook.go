package gitea

import (
	"database/sql"

	_ "github.com/mattn/go-sqlite3" // reads Gitea's own database

	"belfry/e2e/rig"
)

// Gitea's "*" selects nothing, so every event is named.
var allEvents = []string{
	"create", "delete", "push", "repository", "release", "status",
	"issues", "issue_assign", "issue_label", "issue_milestone", "issue_comment",
	"pull_request", "pull_request_assign", "pull_request_label", "pull_request_milestone", "pull_request_comment",
	"pull_request_review", "pull_request_review_request", "pull_request_sync",
}

// CreateOrgHook sends the named events of an organization (all, if none is named) to url, and returns the webhook's id.
func (g *Gitea) CreateOrgHook(org, url, secret string, events ...string) int64 {
	g.t.Helper()
	return g.API.Post("/orgs/"+org+"/hooks", hook(url, secret, events)).Created().ID
}

// CreateHook is CreateOrgHook for one repository.
func (r Repo) CreateHook(url, secret string, events ...string) int64 {
	r.API.T.Helper()
	return r.API.Post("/hooks", hook(url, secret, events)).Created().ID
}

func hook(url, secret string, events []string) rig.JSON {
	if len(events) == 0 {
		events = allEvents
	}
	return rig.JSON{
		"type": "gitea", "active": true, "events": events,
		"config": map[string]string{"url": url, "secret": secret, "content_type": "json"},
	}
}

// AwaitDeliveries waits until Gitea has tried each webhook that it owes, which its API does not say.
func (g *Gitea) AwaitDeliveries() {
	g.t.Helper()
	rig.Eventually(g.t, "Gitea's webhooks to leave", func() bool { return g.countWebhooks("coalesce(response_content, '') = ''") == 0 })
}

// AwaitWebhook waits until Gitea has made a webhook of this event whose payload has part. Gitea
// works through a push in the background, and the webhook shows that it has.
func (g *Gitea) AwaitWebhook(event, part string) {
	g.t.Helper()
	rig.Eventually(g.t, "Gitea's webhook "+event, func() bool {
		return g.countWebhooks("event_type = ? AND instr(payload_content, ?)", event, part) > 0
	})
}

func (g *Gitea) countWebhooks(where string, args ...any) (count int) {
	g.t.Helper()
	db, err := sql.Open("sqlite3", "file:"+g.Database()+"?mode=ro")
	rig.Must(g.t, err)
	defer db.Close()
	rig.Must(g.t, db.QueryRow("SELECT count(*) FROM hook_task WHERE "+where, args...).Scan(&count))
	return count
}
