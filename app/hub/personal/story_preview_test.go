package personal_test

import (
	"net/http"
	"testing"

	"belfry/app/apptest"
)

func TestStoryAPreviewCountsOnceWhatWebhookAndTokenBothBrought(t *testing.T) {
	inEachOrder(t, func(w team, bob *person, happen func(func())) {
		happen(func() { w.Repo.OpenPull("alice", "Add rate limits", "").Comment("alice", "Look, @bob") })
		bob.Poll()
		const comments = apptest.Rules + "/preview?filter=event:comment:created&action=follow"
		w.As("bob").Get(comments).Want(http.StatusOK, `"matched":1,"decided":0,"spared":0,"taken_earlier":0,"new":0`)
		w.As("carol").Get(comments).Want(http.StatusOK, `"matched":1,"decided":0,"spared":0,"taken_earlier":0,"new":1`)
	})
}
