package relay

// gitlabEvents are named after X-Gitlab-Event, which for most of them gives the same name as object_kind.
var gitlabEvents = []EventType{
	{Name: "push", Label: "Commits are pushed to a branch"},
	{Name: "tag_push", Label: "A tag is created or deleted"},
	{Name: "merge_request", Label: "A merge request is opened, changed, approved or closed"},
	{Name: "issue", Label: "An issue or other work item is opened, changed or closed"},
	{Name: "work_item", Label: "The same, only for tasks, epics and other work items"},
	{Name: "note", Label: "A comment"},
	{Name: "emoji", Label: "An emoji reaction is added or removed"},
	{Name: "pipeline", Label: "A pipeline's status changes"},
	{Name: "job", Label: "A job's status changes"},
	{Name: "deployment", Label: "A deployment's status changes"},
	{Name: "release", Label: "A release changes"},
	{Name: "milestone", Label: "A milestone changes"},
	{Name: "wiki_page", Label: "A wiki page changes"},
	{Name: "feature_flag", Label: "A feature flag is switched on or off"},
	{Name: "access_token", Label: "A project's or group's access token expires soon"},
	{Name: "deploy_token", Label: "A deploy token expires soon"},
	{Name: "member", Label: "A group's members change", Subject: OfForge},
	{Name: "project", Label: "A project is created or deleted"},
	{Name: "subgroup", Label: "A subgroup is created or deleted", Subject: OfOrg},
	{Name: "repository_update", Label: "Any push, as a system hook tells of it", Source: SpecialHook},

	{Name: "confidential_issue", Label: "A confidential issue or work item changes", IsRestricted: true},
	{Name: "confidential_note", Label: "An internal note, or a comment on a confidential issue", IsRestricted: true},
	{Name: "vulnerability", Label: "A vulnerability is found or changes", IsRestricted: true},
}
