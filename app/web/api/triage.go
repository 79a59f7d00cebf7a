package api

import (
	"net/http"
	"net/url"
	"strconv"

	"belfry/app/hub/inbox"
	"belfry/app/model"
	"belfry/app/web/router"
)

type triageBody struct {
	ThreadIDs  []model.ThreadID `json:"thread_ids"`
	All        bool             `json:"all"`
	Through    string           `json:"through"`
	Until      string           `json:"until"`
	Box        string           `json:"box"`
	Reason     string           `json:"reason"`
	Repo       string           `json:"repo"`
	Repository string           `json:"repository"`
	Search     string           `json:"q"`
	Filter     string           `json:"filter"`
	Unread     *bool            `json:"unread"`
	Muted      *bool            `json:"muted"`
	Finished   *bool            `json:"finished"`
}

// mergeInto adds the body's filters to those of the query, so that a filter counts wherever
// it is given. If both set the same one, the body wins.
func (b triageBody) mergeInto(query url.Values) url.Values {
	for name, text := range map[string]string{
		"box": b.Box, "reason": b.Reason, "repo": b.Repo, "repository": b.Repository, "q": b.Search, "filter": b.Filter, "through": b.Through,
	} {
		if text != "" {
			query.Set(name, text)
		}
	}
	for name, flag := range map[string]*bool{"unread": b.Unread, "muted": b.Muted, "finished": b.Finished} {
		if flag != nil {
			query.Set(name, strconv.FormatBool(*flag))
		}
	}
	return query
}

func (h inboxHandlers) triage(r *request, action model.TriageAction) (err error) {
	var body triageBody
	if err := r.decode(&body); err != nil {
		return err
	}
	if action != model.Snooze {
		r.ignore("until")
	}
	if len(body.ThreadIDs) > 0 {
		r.ignore("box", "reason", "repo", "repository", "q", "filter", "unread", "muted", "finished")
	}
	in, values := inbox.TriageRequest{Action: action, Threads: body.ThreadIDs, All: body.All, Until: body.Until}, body.mergeInto(r.QueryParams())
	if in.Filter, err = router.ParseInboxFilter(values); err != nil {
		return err
	}
	if in.Filter.Through, err = router.ParseThrough(values.Get("through")); err != nil {
		return err
	}
	triage, err := h.inboxes.Triage(r.Ctx, r.User(), in)
	if err != nil {
		return err
	}
	return h.answerTriage(r, triage)
}

func (h inboxHandlers) undo(r *request) error {
	var body struct {
		ID int64 `json:"undo_id"`
	}
	if err := r.decode(&body); err != nil {
		return err
	}
	if body.ID == 0 {
		return model.Invalid("undo_id", "is required")
	}
	undone, err := h.inboxes.Undo(r.Ctx, r.User(), body.ID)
	if err != nil {
		return err
	}
	return h.answerTriage(r, model.Triage{ID: undone.Next.ID, Lines: undone.Restored})
}

func (h inboxHandlers) answerTriage(r *request, triage model.Triage) error {
	badge, err := h.inboxes.Badge(r.Ctx, r.User())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, struct {
		Changed int64  `json:"changed"`
		Unread  int    `json:"unread"`
		UndoID  *int64 `json:"undo_id"`
	}{triage.Lines, badge, orNull(triage.ID)})
}
