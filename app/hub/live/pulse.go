package live

import (
	"context"
	"fmt"

	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// Pulse answers the poll of a thread's open page, with the thread's version and who else is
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
	current, err := l.db.Thread(ctx, thread)
	if err != nil {
		return model.ThreadPulse{}, db.OrNotFound(err, "thread")
	}
	details, err := l.db.ThreadDetails(ctx, current)
	if err != nil {
		return model.ThreadPulse{}, fmt.Errorf("read the details of thread %d: %w", thread, err)
	}
	return model.ThreadPulse{Version: rules.VersionOf(details, counts), Presence: l.presence.others(user, thread, l.db.Now()), Taker: details.Build.Taker}, nil
}

// ThreadCounts counts what someone may read of a thread's timeline. It fails if they may not read the thread.
func (l *Live) ThreadCounts(ctx context.Context, user model.UserID, thread model.ThreadID) (model.ThreadCounts, error) {
	row, err := l.db.ThreadCounts(ctx, thread, user)
	if err != nil {
		return model.ThreadCounts{}, db.OrNotFound(err, "thread")
	}
	return model.ThreadCounts(row), nil
}
