package gitlab_test

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/model"
)

func TestWithoutATokenAMovedIssueIsClosedAndItsCopyOpenWithoutAWord(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewGitLab(t, "issue")
	f.Step, f.Thread["created_at"] = 10*time.Minute, f.ForgeTime
	f.Send(f.Act("open", "alice"))

	f.Thread["state"], f.Thread["moved_to_id"] = "closed", 105
	f.Send(f.Act("close", "bob"))
	f.Repo = apptest.JSON{"id": 2, "path_with_namespace": "acme/web", "visibility_level": 0}
	f.Thread["iid"], f.Thread["state"], f.Thread["moved_to_id"] = 1, "opened", nil
	f.Send(f.Act("open", "bob", apptest.JSON{"changes": apptest.JSON{"updated_at": apptest.JSON{"current": f.ForgeTime}}}))

	f.WantEvents(model.IssueOpened)
	f.As("alice").Get("/api/repos/acme@corp/tools~cli/issues/12").Want(http.StatusOK, `"state":"closed"`)
	f.Send(f.Note("bob", "It belongs here.", nil))
	f.WantInbox("alice", "bob commented on #1: Add rate limits")
}
