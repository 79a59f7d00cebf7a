package api

import (
	"net/http"

	"belfry/app/model"
	"belfry/app/rules"
	"belfry/app/web/router"
)

type rulePreviewJSON struct {
	listJSON[previewedThreadJSON]
	Since        model.Time `json:"since"`
	IsPartial    bool       `json:"partial"`
	Threads      int        `json:"threads"`
	Matched      int        `json:"matched"`
	Decided      int        `json:"decided"`
	Spared       int        `json:"spared"`
	TakenEarlier int        `json:"taken_earlier"`
	New          int        `json:"new"`
	PathsComing  int        `json:"paths_coming"`
	PathsMissing int        `json:"paths_missing"`
}

type previewedThreadJSON struct {
	ThreadID  model.ThreadID  `json:"thread_id"`
	Event     model.EventKind `json:"event"`
	Message   string          `json:"message"`
	Reason    string          `json:"reason"`
	URL       string          `json:"url"`
	Repo      string          `json:"repo"`
	State     model.State     `json:"state"`
	UpdatedAt model.Time      `json:"updated_at"`
	Count     int             `json:"count"`
	New       int             `json:"new"`
}

func previewedThreadOf(p model.PreviewedThread) previewedThreadJSON {
	thread := p.Event.Thread
	return previewedThreadJSON{
		ThreadID: thread.ID, Event: p.Event.Kind, Message: rules.Sentence(p.Notification), Reason: p.Reason.String(), URL: thread.Link(),
		Repo: thread.Repo.Slug, State: thread.State, UpdatedAt: p.Event.CreatedAt, Count: p.Count, New: p.New,
	}
}

func (h ruleHandlers) previewRule(r *request) error {
	paging, err := r.Paging()
	if err != nil {
		return err
	}
	id, err := r.PreviewedRule()
	if err != nil {
		return err
	}
	in, err := router.RuleInput(r.QueryParams())
	if err != nil {
		return err
	}
	p, err := h.inboxes.PreviewRule(r.Ctx, r.User(), id, in)
	if err != nil {
		return err
	}
	page := pageOf(p.Threads, paging, func(t model.PreviewedThread) int64 { return int64(t.Event.ID) })
	return r.JSON(http.StatusOK, rulePreviewJSON{
		listJSON: listOf(page, previewedThreadOf), Since: p.Since, IsPartial: p.IsPartial, Threads: len(p.Threads),
		Matched: p.Matched, Decided: p.Decided, Spared: p.Spared, TakenEarlier: p.TakenEarlier, New: p.New,
		PathsComing: p.Paths.Coming, PathsMissing: p.Paths.NotComing,
	})
}
