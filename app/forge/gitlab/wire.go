// Package gitlab speaks to GitLab: its webhooks and its API.
package gitlab

import (
	"regexp"

	"belfry/app/forge"
	"belfry/app/model"
)

type user struct {
	ID       int64  `json:"id"`
	Username string `json:"username"`
	Bot      bool   `json:"bot"`
}

// Webhooks do not say who is a bot, but the accounts behind access tokens have such names.
var tokenAccount = regexp.MustCompile(`^(project|group)_\d+_bot`)

func (u user) person() forge.Person {
	return forge.Person{ID: u.ID, Login: u.Username, IsBot: u.Bot || tokenAccount.MatchString(u.Username)}
}

const publicLevel = 20

type project struct {
	ID                       int64  `json:"id"`
	PathWithNamespace        string `json:"path_with_namespace"`
	WebURL                   string `json:"web_url"`
	VisibilityLevel          int    `json:"visibility_level"` // in webhooks
	Visibility               string `json:"visibility"`       // in the API
	IssuesAccessLevel        string `json:"issues_access_level"`
	MergeRequestsAccessLevel string `json:"merge_requests_access_level"`
	ReleasesAccessLevel      string `json:"releases_access_level"`
}

func (p project) repo() forge.Repo {
	repo := forge.Repo{
		ID: p.ID, FullName: p.PathWithNamespace, URL: p.WebURL,
		IsPrivate: p.VisibilityLevel != publicLevel && p.Visibility != "public",
	}
	for kind, level := range map[model.ThreadKind]string{
		model.Issue: p.IssuesAccessLevel, model.Pull: p.MergeRequestsAccessLevel, model.Release: p.ReleasesAccessLevel,
	} {
		if level != "" && repo.MembersOnly == nil {
			repo.MembersOnly = new(model.ThreadKinds)
		}
		if level != "" && level != "enabled" {
			*repo.MembersOnly |= model.ThreadKinds(kind)
		}
	}
	return repo
}

// threadState counts "locked", which lasts for the moment of merging, as open.
func threadState(state string) model.State {
	switch state {
	case "closed":
		return model.Closed
	case "merged":
		return model.Merged
	default:
		return model.Open
	}
}
