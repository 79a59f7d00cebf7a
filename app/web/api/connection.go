package api

import (
	"net/http"
	"strings"

	"belfry/app/hub/connection"
	"belfry/app/model"
)

// connectionHandlers serve the connected forges, and take their webhooks.
type connectionHandlers struct {
	forges  *connection.Forges
	baseURL string
}

func (s connectionHandlers) addRoutes(r routes) {
	r.foreign.WithMaxBody(model.MaxForgePayload).POST("/hooks/:name", s.receiveInbound)

	group := r.admins.Under("/connections")
	group.GET("", s.listConnections)
	group.POST("", s.createConnection)
	group.GET("/:name", onConnection(s.forges, s.getConnection))
	group.PATCH("/:name", s.editConnection)
	group.DELETE("/:name", func(r *request) error { return r.done(s.forges.DeleteConnection(r.Ctx, r.Param("name"))) })
	group.GET("/:name/inbound", onConnection(s.forges, s.listInbound))
	group.GET("/:name/identities", onConnection(s.forges, s.listIdentities))
	group.PUT("/:name/identities/:id", onConnection(s.forges, s.linkIdentity))
	group.DELETE("/:name/identities/:id", onConnection(s.forges, func(r *request, c model.Connection) error {
		return r.done(s.forges.UntieIdentity(r.Ctx, c.ID, r.ID("id")))
	}))

	s.syncRoutes(r)
}

// receiveInbound answers with the outcome, which the forge's own log of deliveries then shows.
func (s connectionHandlers) receiveInbound(r *request) error {
	body, err := r.body()
	if err != nil {
		return err
	}
	entry, err := s.forges.Receive(r.Ctx, r.Param("name"), r.Request().Header, body)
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

func (s connectionHandlers) connectionOf(c model.Connection) connectionJSON {
	return connectionJSON{ID: c.ID, Name: c.Name, Kind: c.Kind, URL: c.URL, HookURL: s.baseURL + c.HookPath(), HasToken: c.HasToken}
}

func (s connectionHandlers) listConnections(r *request) error {
	connections, err := s.forges.Connections(r.Ctx)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, wholeList(connections,
		func(c model.ConnectionSummary) connectionJSON { return s.connectionOf(c.Connection) }))
}

func (s connectionHandlers) createConnection(r *request) error {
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
	connection, err := s.forges.CreateConnection(r.Ctx, connection.Input(in))
	if err != nil {
		return err
	}
	answer := s.connectionOf(connection)
	if strings.TrimSpace(in.Secret) == "" {
		if answer.Secret, err = s.forges.ConnectionSecret(r.Ctx, connection.Name); err != nil {
			return err
		}
	}
	return r.JSON(http.StatusCreated, answer)
}

func (s connectionHandlers) getConnection(r *request, c model.Connection) error {
	return r.JSON(http.StatusOK, s.connectionOf(c))
}

func (s connectionHandlers) editConnection(r *request) error {
	var in struct {
		URL    string `json:"url"`
		Secret string `json:"secret"`
		Token  string `json:"token"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	connection, err := s.forges.EditConnection(r.Ctx, r.Param("name"), connection.Edit(in))
	if err != nil {
		return err
	}
	return s.getConnection(r, connection)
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

func (s connectionHandlers) listInbound(r *request, c model.Connection) error {
	paging, err := r.Paging()
	if err != nil {
		return err
	}
	page, err := s.forges.InboundLog(r.Ctx, c.ID, paging)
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

func (s connectionHandlers) listIdentities(r *request, c model.Connection) error {
	identities, err := s.forges.Identities(r.Ctx, c.ID)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, wholeList(identities, func(i model.Identity) identityJSON {
		return identityJSON{i.ForgeID, orNull(i.ForgeLogin), orNull(i.Login), i.OpenRequests}
	}))
}

func (s connectionHandlers) linkIdentity(r *request, c model.Connection) error {
	var in struct {
		Login      string `json:"login"`
		ForgeLogin string `json:"forge_login"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	if r.ID("id") <= 0 {
		return model.Invalid("id", "must be the account's numeric id on the forge")
	}
	return r.done(s.forges.TieIdentity(r.Ctx, c, r.ID("id"), in.ForgeLogin, in.Login))
}

// onConnection gives a handler the connection that :name names.
func onConnection(forges *connection.Forges, handle func(*request, model.Connection) error) handler {
	return func(r *request) error {
		named, err := forges.Connection(r.Ctx, r.Param("name"))
		if err != nil {
			return err
		}
		return handle(r, named)
	}
}
