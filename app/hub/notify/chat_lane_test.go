package notify_test

import (
	"testing"
	"time"

	"belfry/app/model"
)

func TestNewsForADestinationThatIsDownStartsNoJobBeforeItsProbe(t *testing.T) {
	t.Parallel()
	app, service, _ := withChat(t, model.Ntfy, nil)
	service.SetDown(true)
	app.As("alice").OpenPull("One").RequestReview("bob")
	app.Settle()
	_, err := app.SQL().Exec(`CREATE TABLE chat_jobs (lane);
		CREATE TRIGGER note_chat_job AFTER INSERT ON goqite WHEN new.queue = 'chat' BEGIN INSERT INTO chat_jobs VALUES (new.body); END`)
	app.Must(err)

	app.As("alice").OpenPull("Two").RequestReview("bob")
	app.WantDelivery("bob", "chat", "pending", "this leaves when it is back")
	app.WantRows("chat_jobs", 0)

	service.SetDown(false)
	app.Advance(time.Minute)
	app.WantChats(service, 2, "review #2")
}
