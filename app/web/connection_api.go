package web

import (
	"net/http"
	"strings"

	"belfry/app/hub/connection"
	"belfry/app/model"
)

func (s *Server) connectionAPIRoutes(r routes) {
	hooks := r.foreign
	hooks.maxBody = model.MaxForgePayload
	hooks.POST("/hooks/:name", s.receiveInbound)

	api := r.adminAPI.under("/connections")
	api.GET("", s.listConnectionsAPI)
	api.POST("", s.createConnectionAPI)
	api.GET("/:name", s.onConnection(s.getConnectionAPI))
	api.PATCH("/:name", s.editConnectionAPI)
	api.DELETE("/:name", func(r *request) error { return r.done(s.hub.DeleteConnection(r.ctx, r.param("name"))) })
	api.GET("/:name/inbound", s.onConnection(s.listInboundAPI))
	api.GET("/:name/identities", s.onConnection(s.listIdentitiesAPI))
	api.PUT("/:name/identities/:id", s.onConnection(s.tieIdentityAPI))
	api.DELETE("/:name/identities/:id", s.onConnection(func(r *request, c model.Connection) error {
		return r.done(s.hub.UntieIdentity(r.ctx, c.ID, r.id("id")))
	}))
}

// onConnection gives a handler the connection that :name names.
func (s *Server) onConnection(handle func(*request, model.Connection) error) handler {
	return func(r *request) error {
		connection, err := s.hub.Connection(r.ctx, r.param("name"))
		if err != nil {
			return err
		}
		return handle(r, connection)
	}
}

// receiveInbound answers with the outcome, which the forge's own log of deliveries then shows.
func (s *Server) receiveInbound(r *request) error {
	body, err := r.body()
	if err != nil {
		return err
	}
	entry, err := s.hub.Receive(r.ctx, r.param("name"), r.Request().Header, body)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, struct {
		Outcome model.InboundOutcome `json:"outcome"`
	}{entry.Outcome})
}

type connectionJSON struct {
	ID       model.ConnectionID `json:"id"`
	Name     string             `json:"name"`
	Kind     model.ForgeKind    `json:"kind"`
	URL      string             `json:"url"`
	HookURL  string             `json:"hook_url"`
	HasToken bool               `json:"has_token"`
	Secret   string             `json:"secret,omitempty"` // only when Belfry has just made it
}

func (s *Server) connectionOf(c model.Connection) connectionJSON {
	return connectionJSON{ID: c.ID, Name: c.Name, Kind: c.Kind, URL: c.URL, HookURL: s.cfg.BaseURL + c.HookPath(), HasToken: c.HasToken}
}

func (s *Server) listConnectionsAPI(r *request) error {
	connections, err := s.hub.Connections(r.ctx)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, wholeList(connections,
		func(c model.ConnectionSummary) connectionJSON { return s.connectionOf(c.Connection) }))
}

func (s *Server) createConnectionAPI(r *request) error {
	var in struct {
		Name   string `json:"name"`
		Kind   string `json:"kind"`
		URL    string `json:"url"`
		Secret string `json:"secret"`
		Token  string `json:"token"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	connection, err := s.hub.CreateConnection(r.ctx, connection.Input(in))
	if err != nil {
		return err
	}
	answer := s.connectionOf(connection)
	if strings.TrimSpace(in.Secret) == "" {
		if answer.Secret, err = s.hub.ConnectionSecret(r.ctx, connection.Name); err != nil {
			return err
		}
	}
	return r.JSON(http.StatusCreated, answer)
}

func (s *Server) getConnectionAPI(r *request, c model.Connection) error {
	return r.JSON(http.StatusOK, s.connectionOf(c))
}

func (s *Server) editConnectionAPI(r *request) error {
	var in struct {
		URL    string `json:"url"`
		Secret string `json:"secret"`
		Token  string `json:"token"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	connection, err := s.hub.EditConnection(r.ctx, r.param("name"), connection.Edit(in))
	if err != nil {
		return err
	}
	return s.getConnectionAPI(r, connection)
}

type inboundJSON struct {
	ID         int64                `json:"id"`
	DeliveryID string               `json:"delivery_id"`
	Event      string               `json:"event"`
	Subject    string               `json:"subject"`
	Outcome    model.InboundOutcome `json:"outcome"`
	Detail     string               `json:"detail"`
	ReceivedAt model.Time           `json:"received_at"`
}

func (s *Server) listInboundAPI(r *request, c model.Connection) error {
	paging, err := r.paging()
	if err != nil {
		return err
	}
	page, err := s.hub.InboundLog(r.ctx, c.ID, paging)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, listOf(page, func(entry model.Inbound) inboundJSON { return inboundJSON(entry) }))
}

type identityJSON struct {
	ForgeID      int64   `json:"id"`
	ForgeLogin   *string `json:"forge_login"`
	Login        *string `json:"login"`
	OpenRequests int64   `json:"open_requests"`
}

func (s *Server) listIdentitiesAPI(r *request, c model.Connection) error {
	identities, err := s.hub.Identities(r.ctx, c.ID)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, wholeList(identities, func(i model.Identity) identityJSON {
		return identityJSON{i.ForgeID, orNull(i.ForgeLogin), orNull(i.Login), i.OpenRequests}
	}))
}

func (s *Server) tieIdentityAPI(r *request, c model.Connection) error {
	var in struct {
		Login      string `json:"login"`
		ForgeLogin string `json:"forge_login"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	if r.id("id") <= 0 {
		return model.Invalid("id", "must be the account's numeric id on the forge")
	}
	return r.done(s.hub.TieIdentity(r.ctx, c, r.id("id"), in.ForgeLogin, in.Login))
}
