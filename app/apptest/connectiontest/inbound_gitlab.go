package connectiontest

import (
	"maps"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// GitLab is Inbound in GitLab's shapes, for a project in a subgroup.
type GitLab struct {
	*Inbound
	Object string // the kind of the thread
}

// NewGitLab is NewInbound for a thread whose object kind is "merge_request" or "issue".
func NewGitLab(t *testing.T, object string, options ...apptest.Option) GitLab {
	f := GitLab{NewInbound(t, model.GitLab, options...), object}
	f.Repo = apptest.JSON{"id": 1, "path_with_namespace": "acme/tools/cli", "visibility_level": 0}
	f.Thread = apptest.JSON{"iid": 12, "title": "Add rate limits", "state": "opened", "author_id": 2, "last_commit": apptest.JSON{"id": "aaa"}}
	return f
}

// Hook is a webhook of an object kind, sent by someone.
func (f GitLab) Hook(object, login string, fields ...apptest.JSON) forgetest.Request {
	return f.Request("", append(fields, apptest.JSON{"object_kind": object, "project": f.Repo, "user": Account(login)})...)
}

// Act is the next action on the thread.
func (f GitLab) Act(action, login string, fields ...apptest.JSON) forgetest.Request {
	f.Thread["action"], f.Thread["updated_at"] = action, f.Tick().Format("2006-01-02 15:04:05 MST")
	return f.Hook(f.Object, login, append(fields, apptest.JSON{"object_attributes": f.Thread})...)
}

// Update changes a list of people on the thread.
func (f GitLab) Update(login, field string, previous, current []apptest.JSON) forgetest.Request {
	return f.Act("update", login, apptest.JSON{field: current, "changes": apptest.JSON{field: apptest.JSON{"previous": previous, "current": current}}})
}

// Note is a new comment.
func (f GitLab) Note(login, text string, attributes apptest.JSON) forgetest.Request {
	f.Notes++
	note := apptest.JSON{"id": f.Notes, "note": text, "created_at": f.Tick()}
	maps.Copy(note, attributes)
	return f.Hook("note", login, apptest.JSON{"object_attributes": note, f.Object: f.Thread})
}

// PublicWatchedBy makes the project public, and has someone watch it.
func (f GitLab) PublicWatchedBy(login string) {
	f.Repo["visibility_level"] = 20
	f.Send(f.Hook("push", "alice"))
	f.As(login).Put("/api/repos/acme@corp/tools~cli/subscription", nil)
}

// GitLabRequest is the inbox sentence for a review request from alice.
const GitLabRequest = "alice asked you to review !12: Add rate limits"
