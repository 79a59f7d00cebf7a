package web

import (
	"net/http"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/static"
	"belfry/views"
)

func (s *Server) pushRoutes(r routes) {
	r.foreign.GET("/push-worker.js", func(r *request) error {
		return r.Blob(http.StatusOK, "text/javascript; charset=utf-8", static.PushWorker)
	})
	r.foreign.GET("/manifest.webmanifest", func(r *request) error {
		return r.Blob(http.StatusOK, "application/manifest+json", static.Manifest)
	})

	browser := r.pages.under(views.NotificationSettingsPath + "/browsers/:id")
	browser.POST("/test", func(r *request) error {
		const sent = "The push service took the test. If nothing shows, check that your system lets the browser show notifications."
		return s.settingSaved(r, sent, s.hub.TestPush(r.ctx, r.user(), r.id("id")))
	})
	browser.POST("/delete", func(r *request) error {
		return s.settingSaved(r, "Push is off in that browser.", s.hub.RemoveBrowser(r.ctx, r.user(), r.id("id")))
	})

	api := r.api.under("/user/push-subscriptions")
	api.GET("", s.apiListBrowsers)
	api.POST("", s.apiAddBrowser)
	api.DELETE("/:id", func(r *request) error { return r.done(s.hub.RemoveBrowser(r.ctx, r.user(), r.id("id"))) })
	api.POST("/:id/test", func(r *request) error { return r.done(s.hub.TestPush(r.ctx, r.user(), r.id("id"))) })
}

type browserJSON struct {
	ID        int64      `json:"id"`
	Label     string     `json:"label"`
	CreatedAt model.Time `json:"created_at"`
}

func browserOf(b model.Browser) browserJSON { return browserJSON{b.ID, b.Label, b.CreatedAt} }

func (s *Server) apiListBrowsers(r *request) error {
	browsers, err := s.hub.Browsers(r.ctx, r.user())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, wholeList(browsers, browserOf))
}

func (s *Server) apiAddBrowser(r *request) error {
	var in struct {
		Endpoint string `json:"endpoint"`
		Keys     struct {
			P256dh string `json:"p256dh"`
			Auth   string `json:"auth"`
		} `json:"keys"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	browser, err := s.hub.AddBrowser(r.ctx, r.user(), model.Browser{
		Endpoint: in.Endpoint, P256dh: in.Keys.P256dh, Auth: in.Keys.Auth, Label: input.BrowserLabel(r.Request().UserAgent()),
	})
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, browserOf(browser))
}
