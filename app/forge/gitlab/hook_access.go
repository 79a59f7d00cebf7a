package gitlab

import (
	"strings"

	"belfry/app/forge"
)

func changesAccess(event string) bool {
	subject, rest, _ := strings.Cut(event, "_")
	switch subject {
	case "user":
		return !strings.HasPrefix(rest, "access_request") && rest != "failed_login"
	case "project", "group", "subgroup":
		return true
	default:
		return false
	}
}

// readAccessChange reads a member's event. Only a system hook sends those of projects, which it calls teams.
func readAccessChange(payload []byte, delivery *forge.Delivery) error {
	var h struct {
		EventName string `json:"event_name"`
		UserID    int64  `json:"user_id"`
		GroupID   int64  `json:"group_id"`
		ProjectID int64  `json:"project_id"`
	}
	if err := forge.Decode(payload, &h); err != nil {
		return err
	}
	delivery.ChangedRepo = h.ProjectID
	switch h.EventName {
	case "user_remove_from_group", "user_destroy":
		delivery.Removal = forge.Removal{Kind: forge.LeftGroup, PersonID: h.UserID, OrgID: h.GroupID, TeamID: h.GroupID}
	case "user_remove_from_team":
		delivery.Removal = forge.Removal{Kind: forge.LeftRepo, PersonID: h.UserID, RepoID: h.ProjectID}
	case "project_transfer":
		delivery.Removal = forge.Removal{Kind: forge.RepoMoved, RepoID: h.ProjectID}
	}
	return nil
}
