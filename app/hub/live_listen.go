package hub

import (
	"context"
	"slices"
	"sync"

	"belfry/app/model"
	"belfry/db"
)

// maxListeners bounds one person's sockets. Their further tabs only poll.
const maxListeners = 100

// Listener is an open page that wants to be told when to poll.
type Listener struct {
	hub     *Hub
	session Session
	user    model.UserID
	thread  model.ThreadID // none for a page that only keeps its badge current
	pulse   model.ThreadPulse
	// Each holds at most one signal, so a burst wakes the page once and never blocks the writer.
	inbox, news chan struct{}
}

// Listen follows the user's inbox and, if one is given, a thread that they may
// read. The caller must close the listener.
func (h *Hub) Listen(ctx context.Context, session Session, user model.User, thread model.ThreadID) (l *Listener, err error) {
	l = &Listener{hub: h, session: session, user: user.ID, thread: thread, inbox: make(chan struct{}, 1), news: make(chan struct{}, 1)}
	if thread != 0 {
		if l.pulse, err = h.readPulse(ctx, user.ID, thread); err != nil {
			return nil, err
		}
	}
	return l, h.listeners.add(l)
}

// Next waits until the page has something new to ask for. It fails once the
// session has ended or the thread may no longer be read.
func (l *Listener) Next(ctx context.Context) error {
	for isNew := false; !isNew; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-l.inbox:
			isNew = true
		case <-l.news:
			// Comparing keeps even the moment of an internal note from those who may not read it.
			pulse, err := l.hub.readPulse(ctx, l.user, l.thread)
			if err != nil {
				return err
			}
			isNew, l.pulse = pulse != l.pulse, pulse
		}
	}
	user, err := l.hub.UserOfSession(ctx, l.session)
	if err == nil && user.ID != l.user {
		return model.Refuse(model.KindUnauthorized, "the session has ended")
	}
	return err
}

// Close stops listening.
func (l *Listener) Close() { l.hub.listeners.remove(l) }

// nudgeThread has the open pages of a thread look again, once the change is on disk.
func (h *Hub) nudgeThread(tx *db.Tx, thread model.ThreadID) {
	tx.AfterCommit(func() { h.listeners.wakeThread(thread) })
}

// nudgeInboxes does the same for every open page of the recipients.
func (h *Hub) nudgeInboxes(tx *db.Tx, recipients ...model.Recipient) {
	tx.AfterCommit(func() { h.listeners.wakeInboxes(recipients) })
}

type listeners struct {
	mu       sync.Mutex
	byUser   map[model.UserID][]*Listener
	byThread map[model.ThreadID][]*Listener
}

func (s *listeners) add(l *Listener) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.byUser[l.user]) >= maxListeners {
		return model.Refuse(model.KindTooMany, "you have %d live pages open, which is the limit; this one will poll", maxListeners)
	}
	if s.byUser == nil {
		s.byUser, s.byThread = map[model.UserID][]*Listener{}, map[model.ThreadID][]*Listener{}
	}
	s.byUser[l.user] = append(s.byUser[l.user], l)
	if l.thread != 0 {
		s.byThread[l.thread] = append(s.byThread[l.thread], l)
	}
	return nil
}

func (s *listeners) remove(l *Listener) {
	s.mu.Lock()
	defer s.mu.Unlock()
	unlist(s.byUser, l.user, l)
	unlist(s.byThread, l.thread, l)
}

func unlist[K comparable](lists map[K][]*Listener, key K, l *Listener) {
	if rest := slices.DeleteFunc(lists[key], func(other *Listener) bool { return other == l }); len(rest) > 0 {
		lists[key] = rest
	} else {
		delete(lists, key)
	}
}

func (s *listeners) wakeThread(thread model.ThreadID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, l := range s.byThread[thread] {
		wake(l.news)
	}
}

func (s *listeners) wakeInboxes(recipients []model.Recipient) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, to := range recipients {
		for _, l := range s.byUser[to.UserID] {
			wake(l.inbox)
		}
	}
}

func wake(signal chan struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}
