package live

import (
	"context"
	"fmt"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/db"
)

// Tab is an open browser tab that wants to be told when to poll.
type Tab struct {
	live    *Live
	session access.Session
	user    model.UserID
	thread  model.ThreadID    // none for a page that only keeps its badge current
	pulse   model.ThreadPulse // as last read, to tell whether anything has changed
	// Each holds at most one signal, so a burst wakes the page once and never blocks the writer.
	inboxSignal, threadSignal chan struct{}
}

// Listen follows the user's inbox and, if one is given, a thread that they may
// read. The caller must close the tab.
func (l *Live) Listen(ctx context.Context, session access.Session, user model.User, thread model.ThreadID) (tab *Tab, err error) {
	tab = &Tab{
		live: l, session: session, user: user.ID, thread: thread,
		inboxSignal: make(chan struct{}, 1), threadSignal: make(chan struct{}, 1),
	}
	if thread != 0 {
		if tab.pulse, err = l.readPulse(ctx, user.ID, thread); err != nil {
			return nil, err
		}
	}
	return tab, l.tabs.add(tab)
}

// Next waits until the page has something new to ask for. It fails once the
// session has ended or the thread may no longer be read.
func (tab *Tab) Next(ctx context.Context) error {
	for isNew := false; !isNew; {
		select {
		case <-ctx.Done():
			return fmt.Errorf("wait for a change: %w", ctx.Err())
		case <-tab.inboxSignal:
			isNew = true
		case <-tab.threadSignal:
			// Wake the page only if something that this user may see has changed. Otherwise the
			// signal alone would reveal when an internal note was written.
			pulse, err := tab.live.readPulse(ctx, tab.user, tab.thread)
			if err != nil {
				return err
			}
			isNew, tab.pulse = pulse != tab.pulse, pulse
		}
	}
	user, err := tab.live.access.UserOfSession(ctx, tab.session)
	if err != nil {
		return err
	}
	if user.ID != tab.user {
		return model.Refuse(model.KindUnauthorized, "the session has ended")
	}
	return nil
}

// Close stops listening.
func (tab *Tab) Close() { tab.live.tabs.remove(tab) }

// NudgeThread tells the open pages of a thread to poll, once the transaction has committed.
func (l *Live) NudgeThread(tx *db.Tx, thread model.ThreadID) {
	tx.AfterCommit(func() { l.tabs.wakeThread(thread) })
}

// NudgeInboxes does the same for every open page of the recipients.
func (l *Live) NudgeInboxes(tx *db.Tx, recipients ...model.Recipient) {
	tx.AfterCommit(func() { l.tabs.wakeInboxes(recipients) })
}
