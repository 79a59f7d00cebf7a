package api

import (
	"net/http"

	"belfry/app/model"
)

func (s connectionHandlers) syncRoutes(r routes) {
	group := r.admins.Under("/connections/:name")
	group.GET("/sync", onConnection(s.forges, s.getSync))
	group.POST("/sync", onConnection(s.forges, func(r *request, c model.Connection) error {
		if err := s.forges.SyncNow(r.Ctx, c); err != nil {
			return err
		}
		return s.getSync(r, c)
	}))
	group.PUT("/token", onConnection(s.forges, s.setForgeToken))
	group.DELETE("/token", onConnection(s.forges, func(r *request, c model.Connection) error { return r.done(s.forges.RemoveForgeToken(r.Ctx, c)) }))
	group.GET("/organizations", onConnection(s.forges, s.listForgeOrgs))
	group.PUT("/organizations", onConnection(s.forges, s.admitOrgs))
	group.POST("/organizations/:org/hook", onConnection(s.forges, func(r *request, c model.Connection) error {
		return r.done(s.forges.CreateForgeHook(r.Ctx, c, r.Param("org")))
	}))
	group.PUT("/oauth", onConnection(s.forges, s.setOAuthApp))
	group.DELETE("/oauth", onConnection(s.forges, func(r *request, c model.Connection) error { return r.done(s.forges.RemoveOAuthApp(r.Ctx, c.ID)) }))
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
}

func (s connectionHandlers) getSync(r *request, c model.Connection) error {
	state, err := s.forges.SyncState(r.Ctx, c.ID)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, syncJSON{
		SyncedAt: state.SyncedAt, NextAt: state.NextAt, Error: orNull(state.Error), Gaps: state.Gaps,
		TokenExpiresAt: state.TokenExpiresAt, Repositories: state.Repos, Readers: state.Readers, Deferred: state.Deferred,
	})
}

func (s connectionHandlers) setForgeToken(r *request, c model.Connection) error {
	var in struct {
		Token string `json:"token"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	return r.done(s.forges.SetForgeToken(r.Ctx, c, in.Token))
}

type forgeOrgJSON struct {
	Name       string  `json:"name"`
	IsAdmitted bool    `json:"admitted"`
	HasHook    bool    `json:"has_hook"`
	HookFault  *string `json:"hook_fault"`
}

func (s connectionHandlers) listForgeOrgs(r *request, c model.Connection) error {
	setup, err := s.forges.ForgeSetup(r.Ctx, c.ID)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, wholeList(setup.Orgs, func(org model.ForgeOrg) forgeOrgJSON {
		return forgeOrgJSON{org.Name, org.IsAdmitted, org.HasHook, orNull(org.HookFault)}
	}))
}

func (s connectionHandlers) admitOrgs(r *request, c model.Connection) error {
	var in struct {
		Organizations []string `json:"organizations"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	if in.Organizations == nil {
		return model.Invalid("organizations", "is required; an empty list admits nobody")
	}
	return r.done(s.forges.AdmitOrgs(r.Ctx, c.ID, in.Organizations))
}

func (s connectionHandlers) setOAuthApp(r *request, c model.Connection) error {
	var in struct {
		ClientID     string `json:"client_id"`
		ClientSecret string `json:"client_secret"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	return r.done(s.forges.SetOAuthApp(r.Ctx, c.ID, in.ClientID, in.ClientSecret))
}
