package views

import (
	"net"
	"net/url"

	"belfry/app/model"
)

func isLoopback(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback())
}

// hookGuide is how a webhook is made on one kind of forge, in that forge's words.
type hookGuide struct {
	Where        string
	AddressLabel string
	SecretLabel  string
	Choose       string
	Events       []string
	Test         string
}

var hookGuides = map[model.ForgeKind]hookGuide{
	model.GitHub: {
		Where:        "in your organization, or in one repository, open Settings → Webhooks → Add webhook.",
		AddressLabel: "Payload URL",
		SecretLabel:  "Secret",
		Choose:       "Choose “Let me select individual events” and tick these. Either content type works.",
		Events: []string{
			"Check runs", "Check suites", "Code scanning alerts", "Collaborator add, remove, or changed", "Commit comments",
			"Dependabot alerts", "Deployment statuses", "Discussion comments", "Discussions", "Issue comments", "Issues", "Memberships",
			"Organizations", "Pull request review comments", "Pull request reviews", "Pull requests", "Pushes", "Releases",
			"Repositories", "Secret scanning alerts", "Statuses", "Team adds", "Teams", "Visibility changes", "Workflow runs",
		},
		Test: "GitHub sends a ping as soon as the webhook is saved.",
	},
	model.Gitea: {
		Where:        "in your organization, or in one repository, open Settings → Webhooks → Add Webhook, and choose Gitea or Forgejo.",
		AddressLabel: "Target URL",
		SecretLabel:  "Secret",
		Choose:       "Under “Trigger On” choose this, and keep “Active” ticked.",
		Events:       []string{"All Events"},
		Test:         "Comment on any issue to send one. If Belfry is on a private network, the forge's [webhook] ALLOWED_HOST_LIST must name it.",
	},
	model.GitLab: {
		Where:        "in your group (on Premium) or in each project, open Settings → Webhooks → Add new webhook.",
		AddressLabel: "URL",
		SecretLabel:  "Secret token",
		Choose:       "Under “Trigger” tick these. Only a group has the last three.",
		Events: []string{
			"Push events", "Comments", "Confidential comments", "Work item (or issue) events", "Confidential work item (or issue) events",
			"Merge request events", "Pipeline events", "Deployment events", "Releases events", "Vulnerability events",
			"Member events", "Project events", "Subgroup events",
		},
		Test: "Press Test → Push events on the saved webhook to send one.",
	},
}

// forgeGuide says where a forge hands out tokens and OAuth applications.
type forgeGuide struct{ TokenPath, Token, AppPath, App string }

var forgeGuides = map[model.ForgeKind]forgeGuide{
	model.GitHub: {
		"/settings/tokens", "A classic token of an organization owner, with the scopes repo and read:org. To let Belfry create and watch the webhook, add admin:org_hook.",
		"/settings/applications/new", "Paste this as the authorization callback URL. The organization may have to approve the application.",
	},
	model.Gitea: {
		"/user/settings/applications", "A token of an organization owner that can read repository, issue and organization. To let Belfry create the webhook, allow writing for organization.",
		"/user/settings/applications", "Paste this as the redirect URI, and leave the client confidential.",
	},
	model.GitLab: {
		"/-/user_settings/personal_access_tokens", "A personal or group token of a group owner, with the scope read_api. To let Belfry create the webhook, use api.",
		"/-/user_settings/applications", "Paste this as the redirect URI, leave it confidential, and tick the scopes openid, profile and email.",
	},
}
