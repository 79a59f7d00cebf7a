package api

import (
	"net/http"
	"strings"

	"belfry/app/hub/connection"
	"belfry/app/model"
	"belfry/app/web/router"
)

// connectionHandlers serve the connected forges.
type connectionHandlers struct {
	forges  *connection.Forges
	baseURL string
}

func (h connectionHandlers) addRoutes(r routes) {
	group := r.admins.Under("/connections")
	group.GET("", h.listConnections)
	group.POST("", h.createConnection)
	group.GET("/:name", router.OnConnection(h.forges, h.getConnection))
	group.PATCH("/:name", h.editConnection)
	group.DELETE("/:name", func(r *request) error { return r.done(h.forges.DeleteConnection(r.Ctx, r.Param("name"))) })
	group.GET("/:name/inbound", router.OnConnection(h.forges, h.listInbound))
	group.GET("/:name/identities", router.OnConnection(h.forges, h.listIdentities))
	group.PUT("/:name/identities/:id", router.OnConnection(h.forges, h.linkIdentity))
	group.DELETE("/:name/identities/:id", router.OnConnection(h.forges, func(r *request, c model.Connection) error {
		return r.done(h.forges.UntieIdentity(r.Ctx, c.ID, r.ID("id")))
	}))

	h.syncRoutes(r)
	h.appRoutes(r)
}

type connectionJSON struct {
	ID            model.ConnectionID `json:"id"`
	Name          string             `json:"name"`
	Kind          model.ForgeKind    `json:"kind"`
	URL           string             `json:"url"`
	HookURL       string             `json:"hook_url"`
	HasToken      bool               `json:"has_token"`
	HasApp        bool               `json:"has_app"`
	KeepsExcerpts bool               `json:"keep_excerpts"`
	Secret        string             `json:"secret,omitempty"` // only when Belfry has just made it
}

func (h connectionHandlers) connectionOf(c model.Connection) connectionJSON {
	return connectionJSON{ID: c.ID, Name: c.Name, Kind: c.Kind, URL: c.URL, HookURL: h.baseURL + c.HookPath(), HasToken: c.HasToken, HasApp: c.HasApp, KeepsExcerpts: c.KeepsExcerpts}
}

func (h connectionHandlers) listConnections(r *request) error {
	connections, err := h.forges.Connections(r.Ctx)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, unpagedList(connections,
		func(c model.ConnectionSummary) connectionJSON { return h.connectionOf(c.Connection) }))
}

func (h connectionHandlers) createConnection(r *request) error {
	var in struct {
		Name          string `json:"name"`
		Kind          string `json:"kind"`
		URL           string `json:"url"`
		Secret        string `json:"secret"`
		Token         string `json:"token"`
		KeepsExcerpts *bool  `json:"keep_excerpts"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	created, err := h.forges.CreateConnection(r.Ctx, connection.Input(in))
	if err != nil {
		return err
	}
	answer := h.connectionOf(created)
	if strings.TrimSpace(in.Secret) == "" {
		if answer.Secret, err = h.forges.ConnectionSecret(r.Ctx, created.Name); err != nil {
			return err
		}
	}
	return r.JSON(http.StatusCreated, answer)
}

func (h connectionHandlers) getConnection(r *request, c model.Connection) error {
	return r.JSON(http.StatusOK, h.connectionOf(c))
}

func (h connectionHandlers) editConnection(r *request) error {
	var in struct {
		URL           string `json:"url"`
		Secret        string `json:"secret"`
		Token         string `json:"token"`
		KeepsExcerpts *bool  `json:"keep_excerpts"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	edited, err := h.forges.EditConnection(r.Ctx, r.Param("name"), connection.Edit(in))
	if err != nil {
		return err
	}
	return h.getConnection(r, edited)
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

func (h connectionHandlers) listInbound(r *request, c model.Connection) error {
	paging, err := r.Paging()
	if err != nil {
		return err
	}
	page, err := h.forges.InboundLog(r.Ctx, c.ID, paging)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, listOf(page, func(entry model.Inbound) inboundJSON { return inboundJSON(entry) }))
}
