package server_test

import (
	"belfry/app/model"
)

// addRelay gives the GitHub connection a relay, with one of the forge's webhooks in its log.
func (m maker) addRelay() {
	m.Admin().AddRelay("/api/admin/connections/github", m.receiver.URL+"/relay", JSON{"events": []string{"star"}, "ordered": true, "headers": JSON{"X-Team": "platform"}})
	send(m.App, model.InboundRelayed, futureRepo.webhook("star", "created", "alice", nil))
	m.Settle()
}

// The table's first CHECK refused a webhook with neither a repository nor an organization.
func checkRelayOfConnection(u upgraded) {
	hook := u.Admin().AddRelay("/api/admin/connections/github", u.receiver.URL+"/relay")
	send(u.App, model.InboundRelayed, futureRepo.webhook("star", "deleted", "alice", nil))
	hook.WantLatest("delivered", "Delivered")
	u.WantRows("pragma_integrity_check WHERE integrity_check <> 'ok'", 0)
}
