package api

import (
	"net/http"

	"belfry/app/model"
	"belfry/app/web/router"
)

// appRoutes has no route that makes an App, since GitHub does that only in a browser.
func (h connectionHandlers) appRoutes(r routes) {
	group := r.admins.Under("/connections/:name/app")
	group.GET("", router.OnConnection(h.forges, h.getApp))
	group.DELETE("", router.OnConnection(h.forges, h.removeApp))
	group.POST("/check", withoutFields(router.OnConnection(h.forges, func(r *request, c model.Connection) error {
		if err := h.forges.CheckGitHubApp(r.Ctx, c.ID); err != nil {
			return err
		}
		return h.getApp(r, c)
	})))
	group.POST("/hook", withoutFields(router.OnConnection(h.forges, func(r *request, c model.Connection) error {
		return r.done(h.forges.MendAppHook(r.Ctx, c.ID))
	})))
	group.PUT("/key", router.OnConnection(h.forges, h.setAppKey))
}

type gitHubAppJSON struct {
	ID           int64          `json:"id"`
	Name         string         `json:"name"`
	Org          string         `json:"organization"`
	State        model.AppState `json:"state"`
	IsInUse      bool           `json:"in_use"`
	InstallURL   string         `json:"install_url"`
	HasAllRepos  bool           `json:"all_repositories"`
	Lacks        []string       `json:"lacks"`
	HookFault    *string        `json:"hook_fault"`
	Error        *string        `json:"error"`
	Missed       int64          `json:"missed"`
	Redeliveries int64          `json:"redeliveries"`
}

func (h connectionHandlers) getApp(r *request, c model.Connection) error {
	app, err := h.forges.GitHubApp(r.Ctx, c.ID)
	if err != nil {
		return err
	}
	if app.ID == 0 {
		return model.NotFound("GitHub App")
	}
	if c, err = h.forges.Connection(r.Ctx, c.Name); err != nil { // A check may just have put the App to use.
		return err
	}
	return r.JSON(http.StatusOK, gitHubAppJSON{
		ID: app.ID, Name: app.Name, Org: app.Org, State: app.State, IsInUse: c.HasApp, InstallURL: c.URL + app.InstallPath(), HasAllRepos: app.HasAllRepos,
		Lacks: app.Lacks, HookFault: orNull(app.HookFault), Error: orNull(app.Error), Missed: app.Missed, Redeliveries: app.Redeliveries,
	})
}

func (h connectionHandlers) removeApp(r *request, c model.Connection) error {
	var in struct {
		Token string `json:"token"`
	}
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	return r.done(h.forges.RemoveGitHubApp(r.Ctx, c.ID, in.Token))
}

func (h connectionHandlers) setAppKey(r *request, c model.Connection) error {
	var in struct {
		Key string `json:"private_key"`
	}
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	return r.done(h.forges.SetGitHubAppKey(r.Ctx, c, in.Key))
}
