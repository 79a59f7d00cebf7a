package api

import (
	"net/http"

	"belfry/app/model"
	"belfry/app/rules"
)

func (h inboxHandlers) historyRoutes(r routes) {
	r.callers.GET("/user/notifications/history", h.listHistory)
	r.callers.GET("/user/notifications/explanation", h.getExplanation)
}

type historyJSON struct {
	ThreadID   model.ThreadID       `json:"thread_id"`
	Event      model.EventKind      `json:"event"`
	Message    string               `json:"message"`
	URL        string               `json:"url"`
	Reminder   bool                 `json:"reminder"`
	CreatedAt  model.Time           `json:"created_at"`
	Reason     *string              `json:"reason"`
	FollowedBy *string              `json:"followed_by"`
	WhyNot     *string              `json:"why_not"`
	Channels   []historyChannelJSON `json:"channels"`
}

type historyChannelJSON struct {
	Channel       model.Channel        `json:"channel"`
	DestinationID *model.DestinationID `json:"destination_id"`
	Status        model.DeliveryStatus `json:"status"`
	Cause         model.Cause          `json:"cause"`
	Detail        string               `json:"detail"`
	DueAt         model.Time           `json:"due_at"`
	Setting       *string              `json:"setting_url"`
}

func historyOf(e model.HistoryEntry) historyJSON {
	out := historyJSON{
		ThreadID: e.Event.Thread.ID, Event: e.Event.Kind, Message: rules.Sentence(e.Notification), URL: e.Event.Thread.Link(),
		Reminder: e.IsReminder, CreatedAt: e.At, FollowedBy: orNull(e.FollowedBy), WhyNot: orNull(e.Missed),
		Channels: model.Map(e.Deliveries, func(d model.Delivery) historyChannelJSON {
			return historyChannelJSON{
				Channel: d.Channel, DestinationID: orNull(d.Destination), Status: d.Status, Cause: d.Cause, Detail: d.Detail, DueAt: d.DueAt, Setting: orNull(d.Setting()),
			}
		}),
	}
	if e.Missed == "" {
		out.Reason = new(e.Reason.String())
	}
	return out
}

func (h inboxHandlers) listHistory(r *request) error {
	paging, err := r.Paging()
	if err != nil {
		return err
	}
	page, err := h.inboxes.History(r.Ctx, r.User(), paging)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, listOf(page, historyOf))
}

type explanationJSON struct {
	Finding model.Finding `json:"finding"`
	Message string        `json:"message"`
	Muted   *string       `json:"muted"`
	Thread  *threadJSON   `json:"thread"`
	Events  []historyJSON `json:"events"`
}

func (h inboxHandlers) getExplanation(r *request) error {
	x, err := h.inboxes.Explain(r.Ctx, r.User(), r.QueryParam("thread"), r.Request().Host)
	if err != nil {
		return err
	}
	out := explanationJSON{Finding: x.Finding, Message: x.Sentence, Muted: orNull(x.Muted), Events: model.Map(x.Entries, historyOf)}
	if x.Thread.ID != 0 {
		out.Thread = new(threadOf(x.Thread))
	}
	return r.JSON(http.StatusOK, out)
}
