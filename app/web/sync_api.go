package web

import (
	"net/http"

	"belfry/app/model"
)

func (s *Server) syncAPIRoutes(r routes) {
	api := r.adminAPI.under("/connections/:name")
	api.GET("/sync", s.onConnection(s.getSyncAPI))
	api.POST("/sync", s.onConnection(func(r *request, c model.Connection) error {
		if err := s.hub.SyncNow(r.ctx, c); err != nil {
			return err
		}
		return s.getSyncAPI(r, c)
	}))
	api.PUT("/token", s.onConnection(s.setForgeTokenAPI))
	api.DELETE("/token", s.onConnection(func(r *request, c model.Connection) error { return r.done(s.hub.RemoveForgeToken(r.ctx, c)) }))
	api.GET("/organizations", s.onConnection(s.listForgeOrgsAPI))
	api.PUT("/organizations", s.onConnection(s.admitOrgsAPI))
	api.POST("/organizations/:org/hook", s.onConnection(func(r *request, c model.Connection) error {
		return r.done(s.hub.CreateForgeHook(r.ctx, c, r.param("org")))
	}))
	api.PUT("/oauth", s.onConnection(s.setOAuthAppAPI))
	api.DELETE("/oauth", s.onConnection(func(r *request, c model.Connection) error { return r.done(s.hub.RemoveOAuthApp(r.ctx, c.ID)) }))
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

func (s *Server) getSyncAPI(r *request, c model.Connection) error {
	state, err := s.hub.SyncState(r.ctx, c.ID)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, syncJSON{
		SyncedAt: state.SyncedAt, NextAt: state.NextAt, Error: orNull(state.Error), Gaps: state.Gaps,
		TokenExpiresAt: state.TokenExpiresAt, Repositories: state.Repos, Readers: state.Readers, Deferred: state.Deferred,
	})
}

func (s *Server) setForgeTokenAPI(r *request, c model.Connection) error {
	var in struct {
		Token string `json:"token"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	return r.done(s.hub.SetForgeToken(r.ctx, c, in.Token))
}

type forgeOrgJSON struct {
	Name       string  `json:"name"`
	IsAdmitted bool    `json:"admitted"`
	HasHook    bool    `json:"has_hook"`
	HookFault  *string `json:"hook_fault"`
}

func (s *Server) listForgeOrgsAPI(r *request, c model.Connection) error {
	setup, err := s.hub.ForgeSetup(r.ctx, c.ID)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, wholeList(setup.Orgs, func(org model.ForgeOrg) forgeOrgJSON {
		return forgeOrgJSON{org.Name, org.IsAdmitted, org.HasHook, orNull(org.HookFault)}
	}))
}

func (s *Server) admitOrgsAPI(r *request, c model.Connection) error {
	var in struct {
		Organizations []string `json:"organizations"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	if in.Organizations == nil {
		return model.Invalid("organizations", "is required; an empty list admits nobody")
	}
	return r.done(s.hub.AdmitOrgs(r.ctx, c.ID, in.Organizations))
}

func (s *Server) setOAuthAppAPI(r *request, c model.Connection) error {
	var in struct {
		ClientID     string `json:"client_id"`
		ClientSecret string `json:"client_secret"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	return r.done(s.hub.SetOAuthApp(r.ctx, c.ID, in.ClientID, in.ClientSecret))
}
