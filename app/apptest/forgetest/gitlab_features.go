package forgetest

import "slices"

// GitLab also has commit statuses, but reports them only as the jobs of a pipeline, which Runs stands for.
// It sends no webhook about a merge train or for a deletion. Only its GraphQL API has sizes.
func (gitLab) features() map[Feature]Way {
	return map[Feature]Way{
		Drafts: BothWays, Labels: BothWays, PullPushes: BothWays, ChangeRequests: BothWays, Dismissals: BothWays,
		Unassigning: BothWays, Reopening: BothWays, RepoDeletion: BothWays, Moves: BothWays, Pushes: BothWays, Pushers: BothWays,
		Runs: BothWays, StartupFailures: BothWays, Releases: BothWays, CommitComments: BothWays, Deployments: BothWays,
		DependencyAlerts: BothWays, CodeAlerts: BothWays, SecretAlerts: BothWays,
		Sizes: ByCatchUp, CommentDeletion: ByCatchUp, PullDeletion: ByCatchUp, MergeQueue: ByCatchUp,
	}
}

// gitLabSwitches names the setting of a hook that lets each kind of webhook through.
var gitLabSwitches = map[string]string{
	"Push Hook": "push_events", "Issue Hook": "issues_events", "Confidential Issue Hook": "confidential_issues_events",
	"Merge Request Hook": "merge_requests_events", "Note Hook": "note_events", "Confidential Note Hook": "confidential_note_events",
	"Pipeline Hook": "pipeline_events", "Deployment Hook": "deployment_events", "Release Hook": "releases_events",
	"Vulnerability Hook": "vulnerability_events", "Member Hook": "member_events", "Project Hook": "project_events",
	"Tag Push Hook": "tag_push_events", "Job Hook": "job_events", "Wiki Page Hook": "wiki_page_events", "Emoji Hook": "emoji_events",
}

func (gitLab) isSubscribed(events []string, w webhook) bool {
	return slices.Contains(events, gitLabSwitches[w.event])
}

func (gitLab) olderEvents() []string {
	return []string{
		"issues_events", "confidential_issues_events", "merge_requests_events", "note_events", "confidential_note_events",
		"pipeline_events", "releases_events", "member_events", "subgroup_events", "project_events",
	}
}
