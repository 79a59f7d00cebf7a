package live

import (
	"slices"
	"sync"
	"time"

	"belfry/app/model"
)

const (
	presenceLifetime = time.Minute
	// Removing expired visitors goes through all of them, so it is done at most this often and
	// not on every poll.
	expiryInterval = time.Second
)

// presence remembers, in memory only, who has lately had which thread's page open.
type presence struct {
	mu         sync.Mutex
	byThread   map[model.ThreadID]*visitorList
	lastExpiry model.Time
}

// visitorList is the visitors of one thread.
type visitorList struct {
	visitors []*visitor // in the order of their arrival
	byUser   map[model.UserID]*visitor
}

type visitor struct {
	user   model.UserID
	login  string
	seenAt model.Time
}

// mark records a visit, and tells whether the visitor has just arrived.
func (p *presence) mark(thread model.ThreadID, user model.User, now model.Time) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.removeExpired(now)
	if p.byThread == nil {
		p.byThread = map[model.ThreadID]*visitorList{}
	}
	list := p.byThread[thread]
	if list == nil {
		list = &visitorList{byUser: map[model.UserID]*visitor{}}
		p.byThread[thread] = list
	}
	v, known := list.byUser[user.ID]
	if !known {
		v = &visitor{user: user.ID, login: user.Login}
		list.visitors, list.byUser[user.ID] = append(list.visitors, v), v
	}
	v.seenAt = now
	return !known
}

// others is who is on a thread's page, other than the reader.
func (p *presence) others(reader model.UserID, thread model.ThreadID, now model.Time) (others model.Presence) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.removeExpired(now)
	list := p.byThread[thread]
	if list == nil {
		return others
	}
	if others.Count = len(list.visitors); list.byUser[reader] != nil {
		others.Count--
	}
	named := 0
	for _, v := range list.visitors {
		if named == len(others.Names) {
			break
		}
		if v.user != reader {
			others.Names[named] = v.login
			named++
		}
	}
	return others
}

// removeExpired drops the visitors whose page has not polled for presenceLifetime.
func (p *presence) removeExpired(now model.Time) {
	if now.Sub(p.lastExpiry).Abs() < expiryInterval {
		return
	}
	p.lastExpiry = now
	for thread, list := range p.byThread {
		list.visitors = slices.DeleteFunc(list.visitors, func(v *visitor) bool {
			hasLeft := now.Sub(v.seenAt) >= presenceLifetime
			if hasLeft {
				delete(list.byUser, v.user)
			}
			return hasLeft
		})
		if len(list.visitors) == 0 {
			delete(p.byThread, thread)
		}
	}
}
