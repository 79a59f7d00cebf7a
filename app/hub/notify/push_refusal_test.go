package notify_test

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest/pushtest"
)

func TestAppleRefusingTheSubjectIsToldApartFromAChangedKey(t *testing.T) {
	t.Parallel()
	app, _, browser := newWithPush(t)
	browser.AnswerWith(pushtest.AppleBadSubject)
	for range 3 {
		app.As("alice").OpenPull("First").RequestReview("bob")
		app.Settle()
	}
	app.WantDelivery("bob", "push", "failed", "Ask an administrator to check VAPID_SUBJECT")
	app.SignIn("root").Get("/admin/status").Want(http.StatusOK, "VAPID_SUBJECT is not at a public domain")
	app.As("bob").Try(http.MethodPost, pushAPI+"/1/test", nil).Want(http.StatusUnprocessableEntity, "contact address").WantNot("key")

	browser.AnswerWith(pushtest.AppleOtherKey)
	app.As("alice").OpenPull("Second").RequestReview("bob")
	app.WantDelivery("bob", "push", "failed", "refused Belfry's key")
	app.WantRows("push_subscriptions", 1)
}

func TestAPushThatEdgeThrottlesArrivesAfterTheWaitItAsksFor(t *testing.T) {
	t.Parallel()
	app, _, browser := newWithPush(t)
	browser.AnswerWith(pushtest.EdgeThrottle)
	app.As("alice").OpenPull("Add rate limits").RequestReview("bob")
	app.WantDelivery("bob", "push", "pending", "asked Belfry to slow down (406)")

	browser.Answer(http.StatusCreated)
	app.Advance(14 * time.Minute)
	app.WantPushes(browser, 1)
	app.Advance(time.Minute)
	app.WantPushes(browser, 2)
	app.WantDelivery("bob", "push", "sent", "")
}
