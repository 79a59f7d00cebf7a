package api

import (
	"net/http"

	"belfry/app/input"
	"belfry/app/model"
)

func (h settingsHandlers) pushRoutes(r routes) {
	group := r.callers.Under("/user/push-subscriptions")
	group.GET("", h.listBrowsers)
	group.POST("", h.addBrowser)
	group.DELETE("/:id", func(r *request) error { return r.done(h.notifier.RemoveBrowser(r.Ctx, r.User(), r.ID("id"))) })
	group.POST("/:id/test", func(r *request) error { return r.done(h.notifier.TestPush(r.Ctx, r.User(), r.ID("id"))) })
}

type browserJSON struct {
	ID        int64      `json:"id"`
	Label     string     `json:"label"`
	CreatedAt model.Time `json:"created_at"`
}

func browserOf(b model.Browser) browserJSON { return browserJSON{b.ID, b.Label, b.CreatedAt} }

func (h settingsHandlers) listBrowsers(r *request) error {
	browsers, err := h.notifier.Browsers(r.Ctx, r.User())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, unpagedList(browsers, browserOf))
}

func (h settingsHandlers) addBrowser(r *request) error {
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
	browser, err := h.notifier.AddBrowser(r.Ctx, r.User(), model.Browser{
		Endpoint: in.Endpoint, P256dh: in.Keys.P256dh, Auth: in.Keys.Auth, Label: input.BrowserLabel(r.Request().UserAgent()),
	})
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, browserOf(browser))
}
