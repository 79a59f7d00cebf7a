package api

import (
	"net/http"
	"strconv"
	"strings"

	"belfry/app/model"
	"belfry/app/rules"
)

func (h settingsHandlers) deliveryRoutes(r routes) {
	r.callers.GET("/user/notifications/deliveries", h.listDeliveries)
}

type deliveryJSON struct {
	ID            model.DeliveryID     `json:"id"`
	ThreadID      model.ThreadID       `json:"thread_id"`
	Event         model.EventKind      `json:"event"`
	Message       string               `json:"message"`
	Reminder      bool                 `json:"reminder"`
	Channel       model.Channel        `json:"channel"`
	DestinationID *model.DestinationID `json:"destination_id"`
	Status        model.DeliveryStatus `json:"status"`
	Cause         model.Cause          `json:"cause"`
	Detail        string               `json:"detail"`
	Attempts      int                  `json:"attempts"`
	CreatedAt     model.Time           `json:"created_at"`
	DueAt         model.Time           `json:"due_at"`
	FinishedAt    model.Time           `json:"finished_at"`
}

func deliveryOf(d model.Delivery) deliveryJSON {
	return deliveryJSON{
		ID: d.ID, ThreadID: d.Event.Thread.ID, Event: d.Event.Kind, Message: rules.Sentence(d.Notification), Reminder: d.IsReminder,
		Channel: d.Channel, DestinationID: orNull(d.Destination), Status: d.Status, Cause: d.Cause, Detail: d.Detail, Attempts: d.Attempts,
		CreatedAt: d.CreatedAt, DueAt: d.DueAt, FinishedAt: d.FinishedAt,
	}
}

func (h settingsHandlers) listDeliveries(r *request) error {
	paging, err := r.Paging()
	if err != nil {
		return err
	}
	var thread int64
	if text := strings.TrimSpace(r.QueryParam("thread_id")); text != "" {
		if thread, err = strconv.ParseInt(text, 10, 64); err != nil || thread < 1 {
			return model.Invalid("thread_id", "must be the id of a thread")
		}
	}
	page, err := h.notifier.Deliveries(r.Ctx, r.User(), model.ThreadID(thread), paging)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, listOf(page, deliveryOf))
}
