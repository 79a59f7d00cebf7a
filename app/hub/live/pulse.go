package live

import (
	"context"

	"belfry/app/model"
	"belfry/db"
)

// Pulse answers the poll of a thread's open page, with the thread's counts and who else is
// viewing it. Polling also marks the user as viewing it. It writes nothing to the database.
func (l *Live) Pulse(ctx context.Context, user model.User, thread model.ThreadID) (model.ThreadPulse, error) {
	pulse, err := l.readPulse(ctx, user.ID, thread)
	if err != nil {
		return pulse, err
	}
	if l.presence.mark(thread, user, l.db.Now()) {
		l.tabs.wakeThread(thread)
	}
	return pulse, nil
}

func (l *Live) readPulse(ctx context.Context, user model.UserID, thread model.ThreadID) (model.ThreadPulse, error) {
	counts, err := l.ThreadCounts(ctx, user, thread)
	if err != nil {
		return model.ThreadPulse{}, err
	}
	return model.ThreadPulse{Counts: counts, Presence: l.presence.others(user, thread, l.db.Now())}, nil
}

// ThreadCounts is what a page of the thread compares, to tell whether it is out of date.
func (l *Live) ThreadCounts(ctx context.Context, user model.UserID, thread model.ThreadID) (model.ThreadCounts, error) {
	row, err := l.db.ThreadCounts(ctx, thread, user)
	if err != nil {
		return model.ThreadCounts{}, db.OrNotFound(err, "thread")
	}
	return model.ThreadCounts{Comments: row.Comments, Reviews: row.Reviews, Checks: row.Checks, HeadSHA: row.HeadSHA, State: row.State}, nil
}
