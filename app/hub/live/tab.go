package live

import (
	"context"
	"slices"
	"sync"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/db"
)

// maxTabs bounds one person's sockets. Their further tabs only poll.
const maxTabs = 100

// Tab is an open browser tab that wants to be told when to poll.
type Tab struct {
	live    *Live
	session access.Session
	user    model.UserID
	thread  model.ThreadID // none for a page that only keeps its badge current
	pulse   model.ThreadPulse
	// Each holds at most one signal, so a burst wakes the page once and never blocks the writer.
	inbox, news chan struct{}
}

// Listen follows the user's inbox and, if one is given, a thread that they may
// read. The caller must close the tab.
func (s *Live) Listen(ctx context.Context, session access.Session, user model.User, thread model.ThreadID) (tab *Tab, err error) {
	tab = &Tab{live: s, session: session, user: user.ID, thread: thread, inbox: make(chan struct{}, 1), news: make(chan struct{}, 1)}
	if thread != 0 {
		if tab.pulse, err = s.readPulse(ctx, user.ID, thread); err != nil {
			return nil, err
		}
	}
	return tab, s.tabs.add(tab)
}

// Next waits until the page has something new to ask for. It fails once the
// session has ended or the thread may no longer be read.
func (tab *Tab) Next(ctx context.Context) error {
	for isNew := false; !isNew; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-tab.inbox:
			isNew = true
		case <-tab.news:
			// Comparing keeps even the moment of an internal note from those who may not read it.
			pulse, err := tab.live.readPulse(ctx, tab.user, tab.thread)
			if err != nil {
				return err
			}
			isNew, tab.pulse = pulse != tab.pulse, pulse
		}
	}
	user, err := tab.live.access.UserOfSession(ctx, tab.session)
	if err == nil && user.ID != tab.user {
		return model.Refuse(model.KindUnauthorized, "the session has ended")
	}
	return err
}

// Close stops listening.
func (tab *Tab) Close() { tab.live.tabs.remove(tab) }

// NudgeThread has the open pages of a thread look again, once the change is on disk.
func (s *Live) NudgeThread(tx *db.Tx, thread model.ThreadID) {
	tx.AfterCommit(func() { s.tabs.wakeThread(thread) })
}

// NudgeInboxes does the same for every open page of the recipients.
func (s *Live) NudgeInboxes(tx *db.Tx, recipients ...model.Recipient) {
	tx.AfterCommit(func() { s.tabs.wakeInboxes(recipients) })
}

type tabs struct {
	mu       sync.Mutex
	byUser   map[model.UserID][]*Tab
	byThread map[model.ThreadID][]*Tab
}

func (s *tabs) add(tab *Tab) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.byUser[tab.user]) >= maxTabs {
		return model.Refuse(model.KindTooMany, "you have %d live pages open, which is the limit; this one will poll", maxTabs)
	}
	if s.byUser == nil {
		s.byUser, s.byThread = map[model.UserID][]*Tab{}, map[model.ThreadID][]*Tab{}
	}
	s.byUser[tab.user] = append(s.byUser[tab.user], tab)
	if tab.thread != 0 {
		s.byThread[tab.thread] = append(s.byThread[tab.thread], tab)
	}
	return nil
}

func (s *tabs) remove(tab *Tab) {
	s.mu.Lock()
	defer s.mu.Unlock()
	unlist(s.byUser, tab.user, tab)
	unlist(s.byThread, tab.thread, tab)
}

func unlist[K comparable](lists map[K][]*Tab, key K, tab *Tab) {
	if rest := slices.DeleteFunc(lists[key], func(other *Tab) bool { return other == tab }); len(rest) > 0 {
		lists[key] = rest
	} else {
		delete(lists, key)
	}
}

func (s *tabs) wakeThread(thread model.ThreadID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, tab := range s.byThread[thread] {
		wake(tab.news)
	}
}

func (s *tabs) wakeInboxes(recipients []model.Recipient) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, to := range recipients {
		for _, tab := range s.byUser[to.UserID] {
			wake(tab.inbox)
		}
	}
}

func wake(signal chan struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}
