package webhook_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

func (w relayWorld) eventOf(megabytes int, name string) forgetest.Request {
	return w.Event(name, "", "bob", apptest.JSON{"filler": strings.Repeat("x", megabytes<<20)})
}

// oneWaitingItsTurn has the relay /first hang on a large body, while /second waits to read another.
func oneWaitingItsTurn(t *testing.T) (w relayWorld, second apptest.Webhook, release chan struct{}) {
	w, release = newRelayWorld(t, model.GitHub), make(chan struct{})
	w.relay(apiRepo, "/first", events("gollum"))
	w.relay(apiRepo, "/other", events("star"))
	second = w.relay(apiRepo, "/second", events("page_build"))
	w.receiver.AnswerAt("/first", hooktest.Hang(release))
	w.Send(w.eventOf(17, "gollum"))
	w.receiver.Wait("gollum", 1)
	w.Send(w.eventOf(17, "page_build"))
	time.Sleep(100 * time.Millisecond) // nothing shows that a lane has begun to wait
	return w, second, release
}

// SQLite gives the id of a deleted payload to the next one.
func TestARelayThatIsDeletedWhileItWaitsItsTurnSendsNothing(t *testing.T) {
	t.Parallel()
	w, second, release := oneWaitingItsTurn(t)
	w.Admin().Delete(second.API())
	for w.Rows("orgs WHERE is_deleted") > 0 {
		time.Sleep(time.Millisecond)
	}
	w.Send(w.Event("star", "created", "bob", nil), w.Event("star", "deleted", "bob", nil))
	close(release)
	w.wantAt("/second")
}

func TestAShutdownLeavesALargeBodyThatWaitsItsTurnForTheNextStart(t *testing.T) {
	t.Parallel()
	w, second, release := oneWaitingItsTurn(t)
	time.AfterFunc(200*time.Millisecond, func() { close(release) })
	w.Jobs.Stop()
	if got := w.receiver.Of("page_build"); len(got) > 0 {
		t.Error("a request began after the shutdown had")
	}
	w.Restart()
	second.WantLatest("delivered", "Delivered")
}

func TestTheLargeBodiesOfADeletedRelayAreRemovedInSlices(t *testing.T) {
	t.Parallel()
	w := newRelayWorld(t, model.GitHub)
	hook := w.relay(apiRepo, "/ci")
	w.Jobs.Stop()
	w.Send(slices.Repeat([]forgetest.Request{w.eventOf(3, "gollum")}, 8)...)
	w.Admin().Delete(hook.API())
	if left := w.Rows("relayed_payloads"); left < 4 {
		t.Errorf("one transaction left %d of 8 bodies", left)
	}
	w.Restart()
	w.Settle()
	w.WantRows("relayed_parts", 0)
}
