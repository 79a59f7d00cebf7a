package github

import "belfry/app/forge"

// accessHook has the fields of the events that are about members, teams and repositories.
type accessHook struct {
	Action       string     `json:"action"`
	Organization identified `json:"organization"`
	Repository   identified `json:"repository"`
	Team         identified `json:"team"`
	Member       identified `json:"member"`
	Membership   struct {
		User identified `json:"user"`
	} `json:"membership"`
}

func readAccessChange(kind string, payload []byte, delivery *forge.Delivery) error {
	var h accessHook
	if err := forge.Decode(payload, &h); err != nil {
		return err
	}
	org, team, repo := h.Organization.ID, h.Team.ID, h.Repository.ID
	if delivery.Event = forge.EventName(kind, h.Action); delivery.Event != "repository deleted" {
		delivery.ChangedRepo = repo
	}
	switch delivery.Event {
	case "organization member_removed":
		delivery.Removal = forge.Removal{Kind: forge.LeftOrg, PersonID: h.Membership.User.ID, OrgID: org}
	case "membership removed":
		delivery.Removal = forge.Removal{Kind: forge.LeftTeam, PersonID: h.Member.ID, OrgID: org, TeamID: team}
	case "member removed":
		delivery.Removal = forge.Removal{Kind: forge.LeftRepo, PersonID: h.Member.ID, RepoID: repo}
	case "team removed_from_repository":
		delivery.Removal = forge.Removal{Kind: forge.TeamLeftRepo, OrgID: org, TeamID: team, RepoID: repo}
	case "team deleted":
		delivery.Removal = forge.Removal{Kind: forge.TeamDeleted, OrgID: org, TeamID: team}
	case "repository transferred":
		delivery.Removal = forge.Removal{Kind: forge.RepoMoved, RepoID: repo}
	}
	return nil
}
