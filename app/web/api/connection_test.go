package api_test

import (
	"testing"

	"belfry/app/apptest/connectiontest"
	"belfry/app/model"
)

func TestAnOrganizationSaysWhetherItsWebhookLacksEvents(t *testing.T) {
	t.Parallel()
	const organizations = connectiontest.API + "/organizations"
	w := connectiontest.NewWorld(t, model.Gitea)
	w.Connect()
	w.Acme.AgeHooks()
	w.Sync()
	w.Admin().Get(organizations).Want(200, `"hook_outdated":true`)
	w.Admin().Post(organizations+"/acme/hook", nil)
	w.Admin().Get(organizations).Want(200, `"hook_outdated":false`)
}
