package api

import (
	"net/http"

	"belfry/app/hub/notify"
	"belfry/app/model"
)

func (h settingsHandlers) destinationRoutes(r routes) {
	id := func(r *request) model.DestinationID { return model.DestinationID(r.ID("id")) }
	group := r.callers.Under("/user/destinations")
	group.GET("", h.listDestinations)
	group.POST("", h.addDestination)
	group.PATCH("/:id", func(r *request) error { return h.editDestination(r, id(r)) })
	group.DELETE("/:id", withoutFields(func(r *request) error { return r.done(h.notifier.RemoveDestination(r.Ctx, r.User(), id(r))) }))
	group.POST("/:id/test", withoutFields(func(r *request) error { return r.done(h.notifier.TestDestination(r.Ctx, r.User(), id(r))) }))
}

type destinationJSON struct {
	ID              model.DestinationID `json:"id"`
	Kind            model.ChatKind      `json:"kind"`
	Name            string              `json:"name"`
	URL             *string             `json:"url"`
	Room            *string             `json:"room"`
	HasToken        bool                `json:"has_token"`
	ShowsPrivate    bool                `json:"show_private"`
	HasExcerpts     bool                `json:"excerpts"`
	IsActive        bool                `json:"active"`
	DisabledBecause *string             `json:"disabled_because"`
	CreatedAt       model.Time          `json:"created_at"`
	SucceededAt     model.Time          `json:"succeeded_at"`
	FailedAt        model.Time          `json:"failed_at"`
	Error           *string             `json:"error"`
}

func destinationOf(d model.Destination) destinationJSON {
	return destinationJSON{
		ID: d.ID, Kind: d.Kind, Name: d.Name, URL: orNull(d.URL), Room: orNull(d.Room), HasToken: d.HasToken,
		ShowsPrivate: d.ShowsPrivate, HasExcerpts: d.HasExcerpts, IsActive: d.IsActive, DisabledBecause: orNull(d.DisabledBecause),
		CreatedAt: d.CreatedAt, SucceededAt: d.SucceededAt, FailedAt: d.FailedAt, Error: orNull(d.Problem),
	}
}

func (h settingsHandlers) listDestinations(r *request) error {
	destinations, err := h.notifier.Destinations(r.Ctx, r.User())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, unpagedList(destinations, destinationOf))
}

func (h settingsHandlers) addDestination(r *request) error {
	var in struct {
		Kind string `json:"kind"`
		notify.DestinationInput
	}
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	destination, err := h.notifier.AddDestination(r.Ctx, r.User(), in.Kind, in.DestinationInput)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, destinationOf(destination))
}

func (h settingsHandlers) editDestination(r *request, id model.DestinationID) error {
	var in notify.DestinationInput
	if err := r.decodeKnown(&in); err != nil {
		return err
	}
	destination, err := h.notifier.EditDestination(r.Ctx, r.User(), id, in)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, destinationOf(destination))
}
