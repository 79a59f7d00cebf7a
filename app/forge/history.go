package forge

import (
	"cmp"
	"slices"
	"strings"

	"belfry/app/forge/rest"
	"belfry/app/model"
)

// History gathers the past of one thread from a forge's API.
type History struct {
	repo    Repo
	thread  Thread
	changes []Change
}

// NewHistory begins with the thread's opening. Thread is as it stands now.
func NewHistory(repo Repo, thread Thread) *History {
	h := &History{repo: repo, thread: thread}
	h.Add(Change{Action: Opened, Actor: thread.Author, At: thread.CreatedAt})
	return h
}

// Add notes a change, which needs no Repo or Thread. An assignment, a request
// and a withdrawal each name one person or team.
func (h *History) Add(c Change) {
	c.Repo, c.Thread = h.repo, h.thread
	h.changes = append(h.changes, c)
}

// Since lists the changes from that time on, oldest first, less those that a
// later one has undone: a request that was answered is nobody's news. An
// earlier text that mentions someone comes as an edit, for it may have had one.
func (h *History) Since(since model.Time) []Change {
	slices.SortStableFunc(h.changes, func(a, b Change) int { return cmp.Compare(a.At, b.At) })
	var standing []Change
	for i, c := range h.changes {
		isUndone := slices.ContainsFunc(h.changes[i+1:], c.isUndoneBy)
		switch {
		case c.At >= since:
			if c.fitsThread() && !isUndone {
				standing = append(standing, c)
			}
		case c.Action == Opened && c.At == c.Thread.CreatedAt && len(c.Thread.Mentions) > 0:
			c.Action = Edited
			standing = append(standing, c)
		case c.Action == Commented && len(c.Note.Mentions) > 0:
			c.Action = CommentEdited
			standing = append(standing, c)
		}
	}
	return append(standing, Change{Action: Seen, Repo: h.repo, Thread: h.thread})
}

func (c Change) fitsThread() bool {
	switch c.Action {
	case Closed:
		return c.Thread.State != model.Open
	case Assigned:
		return slices.ContainsFunc(c.Thread.Assignees, c.names)
	default:
		return true
	}
}

func (c Change) isUndoneBy(later Change) bool {
	sameTarget := func() bool {
		return slices.ContainsFunc(later.People, c.names) || len(c.Teams) > 0 && slices.Equal(c.Teams, later.Teams)
	}
	// Forges count in seconds. Within one, a change told again cannot be known for the older.
	isAtOnce := c.At == later.At
	switch c.Action {
	case Closed:
		return later.Action == Closed
	case Assigned:
		return later.Action == Assigned && sameTarget()
	case ReviewRequested:
		return later.Action == Reviewed && (c.names(later.Actor) || len(c.Teams) > 0 && isAtOnce) ||
			(later.Action == ReviewRequested || later.Action == ReviewWithdrawn) && sameTarget()
	case ReviewWithdrawn:
		return later.Action == ReviewRequested && sameTarget() && isAtOnce
	default:
		return false
	}
}

func (c Change) names(p Person) bool {
	return slices.ContainsFunc(c.People, func(named Person) bool { return strings.EqualFold(named.Login, p.Login) })
}

// Histories lists what stands of each thread's past since a time. A thread
// that is deleted while it is read has none.
func Histories(threads []Thread, since model.Time, read func(Thread) (*History, error)) ([]Change, error) {
	var changes []Change
	for _, thread := range threads {
		history, err := read(thread)
		switch {
		case err == nil:
			changes = append(changes, history.Since(since)...)
		case !rest.Is(err, rest.Missing):
			return nil, err
		}
	}
	return changes, nil
}
