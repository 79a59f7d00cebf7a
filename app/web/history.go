package web

import (
	"net/http"
	"strings"

	"belfry/app/model"
	"belfry/app/rules"
	"belfry/views"
)

func (s *Server) historyRoutes(r routes) {
	r.pages.GET(views.HistoryPath, s.showHistory)
	r.api.GET("/user/notifications/history", s.apiHistory)
	r.api.GET("/user/notifications/explanation", s.apiExplanation)
}

func (r *request) explanation() (model.Explanation, error) {
	return r.server.hub.Explain(r.ctx, r.user(), r.QueryParam("thread"), r.Request().Host)
}

func (r *request) history() (model.Page[model.HistoryEntry], error) {
	paging, err := r.paging()
	if err != nil {
		return model.Page[model.HistoryEntry]{}, err
	}
	return r.server.hub.History(r.ctx, r.user(), paging)
}

func (s *Server) showHistory(r *request) (err error) {
	page := views.HistoryPage{Address: strings.TrimSpace(r.QueryParam("thread")), IsLaterPage: r.QueryParam("cursor") != ""}
	if page.Address == "" {
		page.Log, err = r.history()
	} else if page.Explanation, err = r.explanation(); isInvalid(err) {
		page.Err, err = err, nil
	}
	if err != nil {
		return err
	}
	return r.render(formStatus(page.Err), views.History(r.chrome("History", "inbox"), page))
}

type historyJSON struct {
	ThreadID  model.ThreadID       `json:"thread_id"`
	Event     model.EventKind      `json:"event"`
	Message   string               `json:"message"`
	URL       string               `json:"url"`
	Reminder  bool                 `json:"reminder"`
	CreatedAt model.Time           `json:"created_at"`
	Reason    *string              `json:"reason"`
	WhyNot    *string              `json:"why_not"`
	Channels  []historyChannelJSON `json:"channels"`
}

type historyChannelJSON struct {
	Channel model.Channel        `json:"channel"`
	Status  model.DeliveryStatus `json:"status"`
	Cause   model.Cause          `json:"cause"`
	Detail  string               `json:"detail"`
	DueAt   model.Time           `json:"due_at"`
	Setting *string              `json:"setting_url"`
}

func historyOf(e model.HistoryEntry) historyJSON {
	out := historyJSON{
		ThreadID: e.Event.Thread.ID, Event: e.Event.Kind, Message: rules.Sentence(e.Notification), URL: e.Event.Thread.Link(),
		Reminder: e.IsReminder, CreatedAt: e.At, WhyNot: orNull(e.Missed),
		Channels: itemsOf(e.Deliveries, func(d model.Delivery) historyChannelJSON {
			return historyChannelJSON{
				Channel: d.Channel, Status: d.Status, Cause: d.Cause, Detail: d.Detail, DueAt: d.DueAt, Setting: orNull(d.Setting()),
			}
		}),
	}
	if e.Missed == "" {
		out.Reason = new(e.Reason.String())
	}
	return out
}

func (s *Server) apiHistory(r *request) error {
	page, err := r.history()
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

func (s *Server) apiExplanation(r *request) error {
	x, err := r.explanation()
	if err != nil {
		return err
	}
	out := explanationJSON{Finding: x.Finding, Message: x.Sentence, Muted: orNull(x.Muted), Events: itemsOf(x.Entries, historyOf)}
	if x.Thread.ID != 0 {
		out.Thread = new(threadOf(x.Thread))
	}
	return r.JSON(http.StatusOK, out)
}
