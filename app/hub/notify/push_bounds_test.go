package notify_test

import (
	"fmt"
	"testing"
)

func TestPushServicesThatHangDoNotKeepOthersWaiting(t *testing.T) {
	t.Parallel()
	const people = 70 // more than there are workers
	app, service, _ := newWithPush(t)
	arrived, release := make(chan struct{}, people), make(chan struct{})
	var logins []string
	for i := range people {
		logins = append(logins, fmt.Sprint("sample", i))
		app.AddCollaborator(logins[i]).AddBrowser(service.Hanging(arrived, release))
	}
	pull := app.As("alice").OpenPull("Add rate limits").RequestReview(logins[:35]...).RequestReview(logins[35:]...)
	for range people {
		<-arrived
	}
	app.As("carol").AddBrowser(service.Hanging(arrived, release))
	pull.RequestReview("carol")
	<-arrived
	close(release)

	// Had anyone waited for a worker, the first pushes would have timed out.
	for _, login := range logins {
		app.WantDelivery(login, "push", "sent", "")
	}
}
