package live

import (
	"context"

	"belfry/app/model"
	"belfry/db"
)

// Pulse is what the open page of a thread asks again and again. Asking makes
// the reader present there. It writes nothing to the database.
func (s *Live) Pulse(ctx context.Context, user model.User, thread model.ThreadID) (model.ThreadPulse, error) {
	pulse, err := s.readPulse(ctx, user.ID, thread)
	if err == nil && s.present.mark(thread, user, s.db.Now()) {
		s.tabs.wakeThread(thread)
	}
	return pulse, err
}

func (s *Live) readPulse(ctx context.Context, user model.UserID, thread model.ThreadID) (model.ThreadPulse, error) {
	counts, err := s.ThreadCounts(ctx, user, thread)
	if err != nil {
		return model.ThreadPulse{}, err
	}
	return model.ThreadPulse{Counts: counts, Presence: s.present.besides(user, thread, s.db.Now())}, nil
}

// ThreadCounts is what a page of the thread compares, to tell whether it is out of date.
func (s *Live) ThreadCounts(ctx context.Context, user model.UserID, thread model.ThreadID) (model.ThreadCounts, error) {
	row, err := s.db.ThreadCounts(ctx, thread, user)
	counts := model.ThreadCounts{Comments: row.Comments, Reviews: row.Reviews, Checks: row.Checks, HeadSHA: row.HeadSHA, State: row.State}
	return counts, db.OrNotFound(err, "thread")
}
