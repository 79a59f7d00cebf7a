package connection_test

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest/connectiontest"
	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// GitLab answers for a confidential issue that the token may not see as it does for a deleted one.
func TestStoryConfidentialIssueThatTheTokenDoesNotFindIsKept(t *testing.T) {
	t.Parallel()
	s := connectiontest.NewStory(t, model.GitLab, forgetest.ByWebhook)
	var issue *forgetest.Thread
	s.Happen(func() { issue = s.Repo.OpenConfidentialIssue("alice", "A leak").Comment("bob", "@alice, look.") })
	s.Forge.Unheard(func() { issue.Delete("alice") })
	s.Advance(time.Minute)
	s.Sync().Want(http.StatusOK)
	s.WantTold("alice", model.CommentCreated, 1, "A leak")
}
