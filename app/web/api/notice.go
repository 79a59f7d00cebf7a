package api

import (
	"net/http"

	"belfry/app/model"
)

type noticeJSON struct {
	ID        int64      `json:"id"`
	Message   string     `json:"message"`
	URL       string     `json:"url"`
	CreatedAt model.Time `json:"created_at"`
}

func (h inboxHandlers) listNotices(r *request) error {
	notices, err := h.notifier.Notices(r.Ctx, r.User())
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, unpagedList(notices, func(n model.Notice) noticeJSON {
		return noticeJSON{ID: n.ID, Message: n.Message, URL: n.Path, CreatedAt: n.CreatedAt}
	}))
}
