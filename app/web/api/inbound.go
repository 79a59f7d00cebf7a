package api

import (
	"cmp"
	"net/http"

	"belfry/app/hub/connection"
	"belfry/app/model"
)

// inboundHandlers take the forges' webhooks.
type inboundHandlers struct{ forges *connection.Forges }

func (h inboundHandlers) addRoutes(r routes) {
	r.external.ForWebhooks().POST("/hooks/:name", h.receiveInbound)
}

// receiveInbound answers with the outcome, which the forge's own log of deliveries then shows.
func (h inboundHandlers) receiveInbound(r *request) error {
	if _, err := h.forges.Connection(r.Ctx, r.Param("name")); err != nil {
		return cmp.Or(r.SkipBody(), err)
	}
	body, err := r.Body()
	if err != nil {
		return err
	}
	entry, err := h.forges.Receive(r.Ctx, r.Param("name"), r.Request().Header, body)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, struct {
		Outcome model.InboundOutcome `json:"outcome"`
	}{entry.Outcome})
}
