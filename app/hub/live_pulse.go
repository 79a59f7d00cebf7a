package hub

import (
	"context"

	"belfry/app/model"
)

// Pulse is what the open page of a thread asks again and again. Asking makes
// the reader present there. It writes nothing to the database.
func (h *Hub) Pulse(ctx context.Context, user model.User, thread model.ThreadID) (model.ThreadPulse, error) {
	pulse, err := h.readPulse(ctx, user.ID, thread)
	if err == nil && h.present.mark(thread, user, h.Now()) {
		h.listeners.wakeThread(thread)
	}
	return pulse, err
}

func (h *Hub) readPulse(ctx context.Context, user model.UserID, thread model.ThreadID) (model.ThreadPulse, error) {
	counts, err := h.threadCounts(ctx, user, thread)
	if err != nil {
		return model.ThreadPulse{}, err
	}
	return model.ThreadPulse{Counts: counts, Presence: h.present.besides(user, thread, h.Now())}, nil
}

func (h *Hub) threadCounts(ctx context.Context, user model.UserID, thread model.ThreadID) (model.ThreadCounts, error) {
	row, err := h.db.ThreadCounts(ctx, thread, user)
	counts := model.ThreadCounts{Comments: row.Comments, Reviews: row.Reviews, Checks: row.Checks, HeadSHA: row.HeadSHA, State: row.State}
	return counts, orNotFound(err, "thread")
}
