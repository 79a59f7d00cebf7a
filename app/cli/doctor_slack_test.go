package cli_test

import (
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/chattest"
	"belfry/app/model"
)

func TestTheDoctorChecksTheSlackBot(t *testing.T) {
	t.Parallel()
	slack := chattest.New(t, model.SlackDM)
	app := apptest.New(t, apptest.ChatServices(slack))
	app.As("bob").AddDestination(model.SlackDM, slack, nil)
	belfry(t, app.Environ(), "doctor").want(t, 0, "The bot of Acme works")
	slack.RevokeToken()
	belfry(t, app.Environ(), "doctor").want(t, 1, "The bot does not work")

	app.SetEnv("CHAT_ALLOWED_HOSTS", "ntfy.lan")
	belfry(t, app.Environ(), "doctor").want(t, 1, `CHAT_ALLOWED_HOSTS: "ntfy.lan" must be a host and a port`)
}
