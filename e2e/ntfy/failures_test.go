//go:build e2e

package ntfy_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
	"belfry/app/apptest/loopback"
	"belfry/e2e/rig"
)

func TestNewsDuringAnOutageArrivesOnceAndInOrder(t *testing.T) {
	t.Parallel()
	const during = 8
	s := startTeam(t)
	s.ask("Before", "bob")
	s.awaitLog(s.bob, 1, "sent", "")

	s.ntfy.Stop()
	for range during {
		s.ask("Meanwhile", "bob")
	}
	rig.Eventually(t, "the failure", func() bool { return strings.Contains(s.healthOf(s.bob).Error, "ntfy could not be reached") })
	s.awaitLog(s.bob, during, "pending", "")

	s.ntfy.Serve()
	s.awaitLog(s.bob, 1+during, "sent", "")
	for i, got := range s.wantMessages(1 + during) {
		s.wantText(got.Text, fmt.Sprintf("review #%d\n", i+1))
	}
	if got := s.healthOf(s.bob); !got.Active || got.Error != "" {
		t.Errorf("afterwards the destination is %+v", got)
	}
}

func TestOtherPeoplesDeadServersHoldUpNobodyElse(t *testing.T) {
	t.Parallel()
	const requests = 10
	refusing, hanging := loopback.FreeAddr(t), hooktest.New(t)
	hanging.Answer(hooktest.Hang(nil))
	s := startTeam(t, refusing, hanging.Host)
	carol, dave := s.addCollaborator("carol"), s.addCollaborator("dave")
	carol.Post(apptest.Destinations, rig.JSON{"kind": "ntfy", "url": "http://" + refusing + "/carol"})
	dave.Post(apptest.Destinations, rig.JSON{"kind": "ntfy", "url": hanging.URL + "/dave"})
	s.ask("Theirs", "carol", "dave")
	hanging.Wait("", 1)
	rig.Eventually(t, "carol's failure", func() bool { return s.healthOf(carol).Error != "" })

	for range requests {
		s.ask("Everyone's", "carol", "dave", "bob")
	}
	s.awaitLog(s.bob, requests, "sent", "Sent at once")
	s.wantMessages(requests)
	if got := s.healthOf(dave); got.Error != "" {
		t.Errorf("bob's messages came only after dave's first had ended: %s", got.Error)
	}
	s.awaitLog(carol, 1+requests, "pending", "")
	s.awaitLog(dave, 1+requests, "pending", "")
}

func TestARevokedTokenSwitchesTheDestinationOffUntilItHasANewOne(t *testing.T) {
	t.Parallel()
	const notice = "Belfry no longer sends to your chat destination “Phone”, because ntfy "
	s := startTeam(t)
	notices := func() string { return string(s.bob.Get(apptest.Notifications + "/notices").Body) }
	s.ask("Before", "bob")
	s.awaitLog(s.bob, 1, "sent", "")

	s.ntfy.Revoke(s.token)
	s.ask("Refused", "bob")
	s.awaitLog(s.bob, 1, "failed", "token")
	s.wantText(notices(), notice, "token")
	if got := s.healthOf(s.bob); got.Active {
		t.Errorf("the destination is %+v", got)
	}
	if strings.Contains(s.Log()+notices(), s.token) {
		t.Error("the log or the notice holds the token")
	}

	s.bob.Patch(s.destination, rig.JSON{"token": s.ntfy.NewToken()})
	s.ask("After", "bob")
	s.awaitLog(s.bob, 2, "sent", "")
	s.wantText(s.wantMessages(2)[1].Text, "review #3")
	if strings.Contains(notices(), notice) {
		t.Error("the notice outlasts its cause")
	}
}

func TestATestArrivesDuringAPauseOrSaysWhyItCannot(t *testing.T) {
	t.Parallel()
	s := startTeam(t)
	s.bob.Put(apptest.Notifications+"/dnd", rig.JSON{"until": "1h"})
	s.bob.Post(s.destination+"/test", nil)
	s.wantText(s.wantMessages(1)[0].Text, "Belfry can reach you here.")
	if got := s.healthOf(s.bob); got.SucceededAt == "" {
		t.Errorf("the destination is %+v", got)
	}

	wantRefusal := func(why string) {
		t.Helper()
		reply, err := s.bob.Try(http.MethodPost, s.destination+"/test", nil)
		rig.Must(t, err)
		s.wantText(string(reply.Body), why)
		if got := s.healthOf(s.bob); reply.Status != http.StatusUnprocessableEntity || !got.Active || !strings.Contains(got.Error, why) {
			t.Errorf("the answer is %d, and the destination is %+v", reply.Status, got)
		}
	}
	s.bob.Patch(s.destination, rig.JSON{"url": s.ntfy.TopicURL("someone-elses")})
	wantRefusal("it needs a token that may write there")
	s.bob.Patch(s.destination, rig.JSON{"url": s.ntfy.TopicURL(topic), "token": ""})
	wantRefusal("it needs a token that may write there")
	s.ntfy.Stop()
	wantRefusal("ntfy could not be reached")
}
