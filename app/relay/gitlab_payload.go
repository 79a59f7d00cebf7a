package relay

import (
	"cmp"
	"net/url"
	"strings"

	"belfry/app/model"
)

// gitlabPayload has the fields of all of GitLab's events, old and new.
type gitlabPayload struct {
	Kind        string `json:"object_kind"`
	EventName   string `json:"event_name"` // members, projects and subgroups have only this
	EventType   string `json:"event_type"`
	Action      string `json:"action"`
	Status      string `json:"status"`
	BuildStatus string `json:"build_status"`

	Project       gitlabProject `json:"project"`
	ProjectID     int64         `json:"project_id"`
	ProjectPath   string        `json:"path_with_namespace"`
	MemberProject string        `json:"project_path_with_namespace"`
	Repository    struct {
		URL    string `json:"url"`
		SSHURL string `json:"git_ssh_url"`
	} `json:"repository"`
	Group struct {
		FullPath string `json:"full_path"`
	} `json:"group"`
	FullPath string `json:"full_path"` // of a subgroup

	User struct {
		ID       int64  `json:"id"`
		Username string `json:"username"`
	} `json:"user"`
	PusherID   int64  `json:"user_id"`
	PusherName string `json:"user_username"`

	Ref          string   `json:"ref"`
	Tag          string   `json:"tag"`
	Commits      []commit `json:"commits"`
	TotalCommits int      `json:"total_commits_count"`

	Attributes   gitlabObject `json:"object_attributes"`
	Issue        gitlabObject `json:"issue"`
	WorkItem     gitlabObject `json:"work_item"`
	Epic         gitlabObject `json:"epic"`
	MergeRequest gitlabObject `json:"merge_request"`
	Note         gitlabObject `json:"note"`
}

type gitlabProject struct {
	ID   int64  `json:"id"`
	Path string `json:"path_with_namespace"`
}

// gitlabObject is what an event is about, or what that belongs to.
type gitlabObject struct {
	Number         int64         `json:"iid"`
	Action         string        `json:"action"`
	Status         string        `json:"status"`
	ProjectID      int64         `json:"project_id"`
	TargetID       int64         `json:"target_project_id"`
	Target         gitlabProject `json:"target"`
	TargetBranch   string        `json:"target_branch"`
	IsConfidential cautiousFlag  `json:"confidential"`
	IsInternal     cautiousFlag  `json:"internal"`
}

func (o gitlabObject) isHidden() bool { return bool(o.IsConfidential || o.IsInternal) }

// cautiousFlag is set by any value but false and null, so that an odd one gives nothing away.
type cautiousFlag bool

func (f *cautiousFlag) UnmarshalJSON(value []byte) error {
	*f = string(value) != "false" && string(value) != "null"
	return nil
}

func (p *gitlabPayload) name() model.EventKind {
	switch {
	case p.Kind != "":
		return normalName(p.Kind, gitlabSpellings)
	case strings.HasPrefix(p.EventName, "user_") && (strings.HasSuffix(p.EventName, "_group") || strings.HasSuffix(p.EventName, "_team")):
		return "member"
	case strings.HasPrefix(p.EventName, "project_"):
		return "project"
	case strings.HasPrefix(p.EventName, "subgroup_"):
		return "subgroup"
	default:
		return normalName(p.EventName, gitlabSpellings)
	}
}

func (p *gitlabPayload) repo() Named {
	return Named{
		ID: cmp.Or(p.Project.ID, p.ProjectID, p.Attributes.TargetID, p.Attributes.ProjectID),
		Name: cmp.Or(p.Project.Path, p.ProjectPath, p.MemberProject, p.Attributes.Target.Path,
			pathInSSHURL(cmp.Or(p.Repository.SSHURL, p.Repository.URL))),
	}
}

// pathInSSHURL names the project of a job or an old payload. A web address would not do, since GitLab may be served under a path.
func pathInSSHURL(address string) string {
	var path string
	if !strings.Contains(address, "://") {
		path = address[strings.LastIndex(address, ":")+1:]
	} else if parsed, err := url.Parse(address); err == nil && parsed.Scheme == "ssh" {
		path = parsed.Path
	}
	return strings.TrimSuffix(strings.TrimPrefix(path, "/"), ".git")
}

// confidentiality is the event that a relay must name to see what the payload holds.
func (p *gitlabPayload) confidentiality(name model.EventKind) model.EventKind {
	switch {
	case !p.Attributes.isHidden() && !p.Issue.isHidden() && !p.WorkItem.isHidden() && !p.Epic.isHidden() && !p.Note.isHidden():
		return ""
	case name == "note" || p.Note != gitlabObject{}:
		return "confidential_note"
	default:
		return "confidential_issue"
	}
}

func (p *gitlabPayload) describeSubject(e *Event) {
	switch e.Name {
	case "push", "tag_push":
		e.Actor = Named{p.PusherID, p.PusherName}
		e.setPushed(p.Ref)
		e.Paths = pushedPaths(p.Commits, p.TotalCommits != len(p.Commits))
	case "issue", "work_item":
		e.Ref = numbered("#", p.Attributes.Number)
	case "merge_request":
		e.Ref, e.Branch = numbered("!", p.Attributes.Number), p.Attributes.TargetBranch
	case "release":
		e.Ref = p.Tag
	default:
		e.Ref = cmp.Or(numbered("!", p.MergeRequest.Number), numbered("#", cmp.Or(p.Issue.Number, p.WorkItem.Number)))
		e.Branch = p.MergeRequest.TargetBranch
	}
}
