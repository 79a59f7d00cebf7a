//go:build e2e

package ntfy_test

import (
	"bytes"
	"fmt"
	"testing"

	"belfry/e2e/rig"
)

func TestAWebhookPostsTheWaitingReviewsToATopic(t *testing.T) {
	t.Parallel()
	s := startTeam(t)
	s.addCollaborator("carol").Put("/api/user/notifications/away", rig.JSON{"until": "3d"})
	s.ask("Add rate limits", "carol")
	hook := s.alice.Post("/api/repos/acme/api/hooks", rig.JSON{
		"content_type": "ntfy", "url": s.ntfy.TopicURL(topic), "token": s.token, "show_private": true, "events": []string{},
		"reminder": rig.JSON{"days": []string{"mon"}, "at": "09:00"},
	}).Created()
	s.alice.Post(fmt.Sprintf("/api/hooks/%d/remind", hook.ID), nil)

	rig.Eventually(t, "the ping and the reminder", func() bool {
		return bytes.Count(s.alice.Get(fmt.Sprintf("/api/hooks/%d/deliveries", hook.ID)).Body, []byte(`"status":"delivered"`)) == 2
	})
	s.wantText(s.wantMessages(2)[1].Text, "acme/api#1: Add rate limits", "carol", "away until")
}
