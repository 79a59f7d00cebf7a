//go:build e2e && unix

package operations

import (
	"strings"
	"syscall"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
	"belfry/e2e/binary"
	"belfry/e2e/rig"
)

func TestListenMissesNothingThroughSleepAndARestart(t *testing.T) {
	t.Parallel()
	receiver, belfry := hooktest.New(t), binary.Start(t, nil)
	belfry.API.Post("/api/orgs", rig.JSON{"login": "acme"})
	belfry.API.Post("/api/orgs/acme/repos", rig.JSON{"name": "api"})
	openIssue := func(title string) { belfry.API.Post("/api/repos/acme/api/issues", rig.JSON{"title": title}) }
	command := belfry.Command("listen", "acme/api", "--to", receiver.Host+"/hook")
	command.Env = append(command.Env, "BELFRY_URL="+belfry.URL, "BELFRY_TOKEN="+belfry.Run("admin", "token", binary.Admin))
	listen := rig.Start(t, command)
	receiver.Wait(model.Ping, 1)

	rig.Must(t, syscall.Kill(listen.PID(), syscall.SIGSTOP))
	openIssue("One")
	openIssue("Two")
	belfry.Kill()
	belfry.Serve()
	openIssue("Three")
	rig.Must(t, syscall.Kill(listen.PID(), syscall.SIGCONT))
	receiver.Wait(model.IssueOpened, 3)

	belfry.Restart()
	openIssue("Four")
	rig.Eventually(t, "the fourth line", func() bool { return strings.Contains(listen.Log(), "#4: Four") })
	rig.Must(t, syscall.Kill(listen.PID(), syscall.SIGINT))
	if code := listen.Wait(); code != 0 {
		t.Errorf("exit code %d after Ctrl-C:\n%s", code, listen.Log())
	}
	var titles []string
	for _, got := range receiver.Of(model.IssueOpened) {
		rig.Must(t, got.Verify(apptest.Find(t, listen.Log(), `Secret: (\S+)`)))
		titles = append(titles, got.Envelope(t).Subject.Title)
	}
	if got := strings.Join(titles, " "); got != "One Two Three Four" {
		t.Errorf("the receiver got %s:\n%s", got, listen.Log())
	}
}
