package api

import (
	"net/http"

	"belfry/app/model"
	"belfry/app/web/router"
)

func (h connectionHandlers) syncRoutes(r routes) {
	group := r.admins.Under("/connections/:name")
	group.GET("/sync", router.OnConnection(h.forges, h.getSync))
	group.POST("/sync", router.OnConnection(h.forges, func(r *request, c model.Connection) error {
		if err := h.forges.SyncNow(r.Ctx, c); err != nil {
			return err
		}
		return h.sendSync(r, c, http.StatusAccepted)
	}))
	group.PUT("/token", router.OnConnection(h.forges, h.setForgeToken))
	group.DELETE("/token", router.OnConnection(h.forges, func(r *request, c model.Connection) error { return r.done(h.forges.RemoveForgeToken(r.Ctx, c)) }))
	group.GET("/organizations", router.OnConnection(h.forges, h.listForgeOrgs))
	group.PUT("/organizations", router.OnConnection(h.forges, h.admitOrgs))
	group.POST("/organizations/:org/hook", router.OnConnection(h.forges, func(r *request, c model.Connection) error {
		return r.done(h.forges.CreateForgeHook(r.Ctx, c, r.Param("org")))
	}))
	group.PUT("/oauth", router.OnConnection(h.forges, h.setOAuthApp))
	group.DELETE("/oauth", router.OnConnection(h.forges, func(r *request, c model.Connection) error { return r.done(h.forges.RemoveOAuthApp(r.Ctx, c.ID)) }))
}

type syncJSON struct {
	SyncedAt       model.Time `json:"synced_at"`
	NextAt         model.Time `json:"next_at"`
	Error          *string    `json:"error"`
	Gaps           []string   `json:"gaps"`
	TokenExpiresAt model.Time `json:"token_expires_at"`
	Repositories   int        `json:"repositories"`
	Readers        int        `json:"readers"`
	Deferred       int        `json:"deferred"`
	Remaining      int        `json:"remaining"`
	PausedUntil    model.Time `json:"paused_until"`
}

func (h connectionHandlers) getSync(r *request, c model.Connection) error {
	return h.sendSync(r, c, http.StatusOK)
}

func (h connectionHandlers) sendSync(r *request, c model.Connection, statusIfPaused int) error {
	state, err := h.forges.SyncState(r.Ctx, c.ID)
	if err != nil {
		return err
	}
	status := http.StatusOK
	if state.PausedUntil != 0 {
		status = statusIfPaused
	}
	return r.JSON(status, syncJSON{
		SyncedAt: state.SyncedAt, NextAt: state.NextAt, Error: orNull(state.Error), Gaps: state.Gaps,
		TokenExpiresAt: state.TokenExpiresAt, Repositories: state.Repos, Readers: state.Readers, Deferred: state.Deferred,
		Remaining: state.Remaining, PausedUntil: state.PausedUntil,
	})
}

func (h connectionHandlers) setForgeToken(r *request, c model.Connection) error {
	var in struct {
		Token string `json:"token"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	return r.done(h.forges.SetForgeToken(r.Ctx, c, in.Token))
}

type forgeOrgJSON struct {
	Name           string  `json:"name"`
	IsAdmitted     bool    `json:"admitted"`
	HasHook        bool    `json:"has_hook"`
	HookFault      *string `json:"hook_fault"`
	IsHookOutdated bool    `json:"hook_outdated"`
}

func (h connectionHandlers) listForgeOrgs(r *request, c model.Connection) error {
	setup, err := h.forges.ForgeSetup(r.Ctx, c.ID)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, unpagedList(setup.Orgs, func(org model.ForgeOrg) forgeOrgJSON {
		return forgeOrgJSON{org.Name, org.IsAdmitted, org.HasHook, orNull(org.HookFault), org.IsHookOutdated}
	}))
}

func (h connectionHandlers) admitOrgs(r *request, c model.Connection) error {
	var in struct {
		Organizations []string `json:"organizations"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	if in.Organizations == nil {
		return model.Invalid("organizations", "is required; an empty list admits nobody")
	}
	return r.done(h.forges.AdmitOrgs(r.Ctx, c.ID, in.Organizations))
}

func (h connectionHandlers) setOAuthApp(r *request, c model.Connection) error {
	var in struct {
		ClientID     string `json:"client_id"`
		ClientSecret string `json:"client_secret"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	return r.done(h.forges.SetOAuthApp(r.Ctx, c.ID, in.ClientID, in.ClientSecret))
}
