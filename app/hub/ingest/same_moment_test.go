package ingest_test

import (
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
	"belfry/app/model"
)

func TestASecondDropFromTheMergeQueueIsToldHoweverSoon(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	f.Step = time.Second
	f.Send(f.Pull("enqueued", "alice"), f.Pull("dequeued", "bob"))
	queued, dropped := f.Pull("enqueued", "alice"), f.Pull("dequeued", "bob")
	f.Send(queued, dropped, queued, dropped)
	f.WantEvents(model.PullDequeued, model.PullDequeued)
}

func TestALateRequestFromTheSameSecondDoesNotUndoReady(t *testing.T) {
	t.Parallel()
	f := connectiontest.NewInbound(t, model.GitHub)
	f.Send(f.Pull("opened", "alice", apptest.JSON{"draft": true}))
	request := f.Ask("bob")
	f.Step = 0
	f.Send(f.Pull("ready_for_review", "alice", apptest.JSON{"draft": false}), request)
	f.As("bob").Get("/api/user/reviews").Want(200, `"draft":false`).WantNot(`"draft":true`)
}
