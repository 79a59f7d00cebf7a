package live

import (
	"slices"
	"sync"

	"belfry/app/model"
)

// maxTabs limits the sockets of one person. Any further tab of theirs falls back to polling.
const maxTabs = 100

// tabRegistry holds the open tabs, by user and by thread.
type tabRegistry struct {
	mu       sync.Mutex
	byUser   map[model.UserID][]*Tab
	byThread map[model.ThreadID][]*Tab
}

func (r *tabRegistry) add(tab *Tab) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.byUser[tab.user]) >= maxTabs {
		return model.Refuse(model.KindTooMany, "you have %d live pages open, which is the limit; this one will poll", maxTabs)
	}
	if r.byUser == nil {
		r.byUser, r.byThread = map[model.UserID][]*Tab{}, map[model.ThreadID][]*Tab{}
	}
	r.byUser[tab.user] = append(r.byUser[tab.user], tab)
	if tab.thread != 0 {
		r.byThread[tab.thread] = append(r.byThread[tab.thread], tab)
	}
	return nil
}

func (r *tabRegistry) remove(tab *Tab) {
	r.mu.Lock()
	defer r.mu.Unlock()
	removeTab(r.byUser, tab.user, tab)
	removeTab(r.byThread, tab.thread, tab)
}

func removeTab[K comparable](lists map[K][]*Tab, key K, tab *Tab) {
	if rest := slices.DeleteFunc(lists[key], func(other *Tab) bool { return other == tab }); len(rest) > 0 {
		lists[key] = rest
	} else {
		delete(lists, key)
	}
}

func (r *tabRegistry) wakeThread(thread model.ThreadID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, tab := range r.byThread[thread] {
		wake(tab.threadSignal)
	}
}

func (r *tabRegistry) wakeInboxes(recipients []model.Recipient) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, to := range recipients {
		for _, tab := range r.byUser[to.UserID] {
			wake(tab.inboxSignal)
		}
	}
}

func wake(signal chan struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}
