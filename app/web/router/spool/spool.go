// Package spool keeps large request bodies on disk while they arrive and while they wait for their turn.
package spool

import (
	"os"
	"sync"
	"time"
)

// While the spool is full, a sender that takes longer than stallAfter over one stretch of its body is cut off.
// Otherwise a stranger could fill the spool, stop sending, and keep everyone else out.
const (
	stretch    = 64 << 10 // bytes
	stallAfter = 3 * time.Second
	stallCheck = 100 * time.Millisecond
)

// Only a body smaller than this may use the last eighth of the spool.
const ordinarySize = 1 << 20

// Spool is a bounded amount of disk. Room is taken as bytes arrive, so claiming a large body costs nothing.
type Spool struct {
	dir   string
	limit int64

	mu        sync.Mutex
	used      int64
	reading   map[*File]time.Time // the files that wait for their senders, and since when
	checkedAt time.Time
	// overdrawn is the one file that may grow past the limit. Without it, bodies that
	// have each arrived in part could fill the spool and wait for one another for ever.
	overdrawn *File
	freed     chan struct{} // closed, and replaced, when there may be room
}

// New makes a spool in a folder. It holds at most limit bytes, and one more body.
func New(dir string, limit int64) *Spool {
	return &Spool{dir: dir, limit: limit, reading: map[*File]time.Time{}, freed: make(chan struct{})}
}

// reserve waits until there is room for more of a file, and tells whether it had to wait.
func (s *Spool) reserve(f *File, bytes int64) (hasWaited bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	limit := s.limit
	if f.size >= ordinarySize {
		limit -= limit / 8 // kept for bodies of ordinary size, so that they do not wait behind very large ones
	}
	for s.used+bytes > limit && s.overdrawn != f {
		if s.overdrawn == nil {
			s.overdrawn = f
			break
		}
		s.cutOffStalled()
		freed := s.freed
		s.mu.Unlock()
		select {
		case <-freed:
		case <-time.After(stallCheck):
		}
		s.mu.Lock()
		hasWaited = true
	}
	s.used += bytes
	f.size += bytes
	return hasWaited
}

// cutOffStalled ends the reads of senders that have stalled. The caller holds s.mu.
func (s *Spool) cutOffStalled() {
	now := time.Now()
	if now.Sub(s.checkedAt) < stallCheck {
		return
	}
	s.checkedAt = now
	for f, since := range s.reading {
		if f.awaited+now.Sub(since) > stallAfter {
			f.isCutOff = true
			_ = f.sender.SetReadDeadline(now) // it fails only if the connection has ended anyway
		}
	}
}

// read reads from a file's sender, and keeps count of how long that has taken.
func (s *Spool) read(f *File, into []byte) (int, error) {
	began := time.Now()
	s.mu.Lock()
	s.reading[f] = began
	s.mu.Unlock()

	n, err := f.sender.Read(into)

	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.reading, f)
	if f.isCutOff {
		return 0, os.ErrDeadlineExceeded
	}
	f.awaited += time.Since(began)
	if (f.size+int64(n))/stretch > f.size/stretch {
		f.awaited = 0
	}
	return n, err
}

func (s *Spool) release(f *File) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.used -= f.size
	if s.overdrawn == f {
		s.overdrawn = nil
	}
	close(s.freed)
	s.freed = make(chan struct{})
}
