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
	// MovedAt is when the thread last came here from another repository, if the forge does not say from which.
	MovedAt model.Time
}

// NewHistory begins with the thread's opening, unless it is about a commit, which nobody opens. Thread is as it stands now.
func NewHistory(repo Repo, thread Thread) *History {
	h := &History{repo: repo, thread: thread}
	if thread.Kind != model.Commit {
		h.Add(Change{Action: Opened, Actor: thread.Author, At: thread.CreatedAt})
	}
	return h
}

// Add records a change, and fills in its Repo and Thread. An assignment, a review request
// and a withdrawal must each name exactly one person or team.
func (h *History) Add(c Change) {
	c.Repo, c.Thread, c.HasSequel = h.repo, h.thread, true
	h.changes = append(h.changes, c)
}

// Since lists the changes from that time on, oldest first. It leaves out those that a later
// change has undone: nobody needs to hear of a review request that has been answered. An
// older description or comment that mentions someone is listed as an edit, because the
// mention may have been added since. The last change is a Seen that lists the comments.
func (h *History) Since(since model.Time) []Change {
	slices.SortStableFunc(h.changes, func(a, b Change) int { return cmp.Compare(a.At, b.At) })
	var current []Change
	comments, notes := []int64{}, []Note{}
	for i, c := range h.changes {
		if c.Action == Commented {
			comments = append(comments, c.Note.ID)
		}
		if c.hasNote() {
			c.Note.Writing = Writing{Author: c.Actor, At: c.At, IsReview: c.Action == Reviewed}
			notes = append(notes, c.Note)
		}
		isUndone := slices.ContainsFunc(h.changes[i+1:], c.isUndoneBy)
		switch {
		case c.At >= since:
			if c.matchesThreadState() && !isUndone {
				current = append(current, c)
			}
		case h.MovedAt >= since: // Its older texts were announced in the other place, which may not have been read yet.
		case c.Action == Opened && c.At == c.Thread.CreatedAt && len(c.Thread.Mentions) > 0:
			c.Action = Edited
			current = append(current, c)
		case c.Action == Commented && len(c.Note.Mentions) > 0:
			c.Action = CommentEdited
			current = append(current, c)
		}
	}
	return append(current, Change{Action: Seen, Repo: h.repo, Thread: h.thread, Comments: comments, Notes: notes})
}

func (c Change) matchesThreadState() bool {
	switch c.Action {
	case Closed:
		return c.Thread.State != model.Open
	case Readied:
		return !c.Thread.IsDraft
	case HeadMoved:
		return c.Thread.State == model.Open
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
	// Forges give times in whole seconds. If a change is applied again after another from the
	// same second, the stored state cannot show that it is the older, so it is dropped here.
	isSameSecond := c.At == later.At
	switch c.Action {
	case Closed, Readied, HeadMoved:
		return later.Action == c.Action
	case Dequeued:
		return later.Action == Enqueued || later.Action == Dequeued
	case Assigned:
		return later.Action == Assigned && sameTarget()
	case ReviewRequested:
		return later.Action == Reviewed && (c.names(later.Actor) || len(c.Teams) > 0 && isSameSecond) ||
			(later.Action == ReviewRequested || later.Action == ReviewWithdrawn) && sameTarget()
	case ReviewWithdrawn:
		return later.Action == ReviewRequested && sameTarget() && isSameSecond
	default:
		return false
	}
}

func (c Change) names(p Person) bool {
	return slices.ContainsFunc(c.People, func(named Person) bool { return strings.EqualFold(named.Login, p.Login) })
}

// Wanted keeps the threads that are wanted, or all if wants is nil.
func Wanted(threads []Thread, wants func(Thread) bool) []Thread {
	return slices.DeleteFunc(threads, func(thread Thread) bool { return wants != nil && !wants(thread) })
}

// Histories reads the history of each thread, and joins what History.Since gives for each.
// It skips a thread that is deleted while it is being read. With an error it returns what it has so far.
func Histories(threads []Thread, since model.Time, read func(Thread) (*History, error)) ([]Change, error) {
	var changes []Change
	for _, thread := range threads {
		history, err := read(thread)
		if rest.Is(err, rest.Missing) {
			continue
		}
		if err != nil {
			return changes, err
		}
		changes = append(changes, history.Since(since)...)
	}
	return changes, nil
}
