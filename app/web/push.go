package web

import (
	"net/http"

	"belfry/static"
	"belfry/views"
)

func (p settingsPages) pushRoutes(r routes) {
	r.external.GET("/push-worker.js", func(r *request) error {
		return r.Blob(http.StatusOK, "text/javascript; charset=utf-8", static.PushWorker)
	})
	r.external.GET("/manifest.webmanifest", func(r *request) error {
		return r.Blob(http.StatusOK, "application/manifest+json", static.Manifest)
	})

	browser := r.pages.Under(views.NotificationSettingsPath + "/browsers/:id")
	browser.POST("/test", func(r *request) error {
		const sent = "The push service took the test. If nothing shows, check that your system lets the browser show notifications."
		return p.settingMayBeGone(r, sent, "No test was sent, because that browser has been removed.", p.notifier.TestPush(r.Ctx, r.User(), r.ID("id")))
	})
	browser.POST("/delete", func(r *request) error {
		return p.settingMayBeGone(r, "Push is off in that browser.", "That browser had already been removed.", p.notifier.RemoveBrowser(r.Ctx, r.User(), r.ID("id")))
	})
}
