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
	rooms      map[model.ThreadID]*room
	lastExpiry model.Time
}

// room is the visitors of one thread.
type room struct {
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
	if p.rooms == nil {
		p.rooms = map[model.ThreadID]*room{}
	}
	r := p.rooms[thread]
	if r == nil {
		r = &room{byUser: map[model.UserID]*visitor{}}
		p.rooms[thread] = r
	}
	v, known := r.byUser[user.ID]
	if !known {
		v = &visitor{user: user.ID, login: user.Login}
		r.visitors, r.byUser[user.ID] = append(r.visitors, v), v
	}
	v.seenAt = now
	return !known
}

// others is who is on a thread's page, other than the reader.
func (p *presence) others(reader model.UserID, thread model.ThreadID, now model.Time) (others model.Presence) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.removeExpired(now)
	r := p.rooms[thread]
	if r == nil {
		return others
	}
	if others.Count = len(r.visitors); r.byUser[reader] != nil {
		others.Count--
	}
	named := 0
	for _, v := range r.visitors {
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
	for thread, r := range p.rooms {
		r.visitors = slices.DeleteFunc(r.visitors, func(v *visitor) bool {
			hasLeft := now.Sub(v.seenAt) >= presenceLifetime
			if hasLeft {
				delete(r.byUser, v.user)
			}
			return hasLeft
		})
		if len(r.visitors) == 0 {
			delete(p.rooms, thread)
		}
	}
}
