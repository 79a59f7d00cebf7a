package gitlab

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// For a minute after a thread's updated_at has moved, GitLab does not move it again for a comment.
// The rest is for the Date header's whole seconds, and for a comment that is still being saved.
const settlingTime = time.Minute + 5*time.Second

// followedList is a list of the threads in which the person has one role. Its name is stored in cursors.
type followedList struct {
	name   string
	kind   model.ThreadKind
	filter string
}

var (
	reviewedPulls  = followedList{"reviewed_pulls", model.Pull, "reviewer_id"}
	ownPulls       = followedList{"own_pulls", model.Pull, "author_id"}
	assignedPulls  = followedList{"assigned_pulls", model.Pull, "assignee_id"}
	ownIssues      = followedList{"own_issues", model.Issue, "author_id"}
	assignedIssues = followedList{"assigned_issues", model.Issue, "assignee_id"}
)

func (l followedList) path(me forge.Person) string {
	if l.kind == model.Pull {
		return rest.Path("/merge_requests?scope=all&%s=%d", l.filter, me.ID)
	}
	return rest.Path("/issues?scope=all&%s=%d", l.filter, me.ID)
}

// followedThread is an entry of a list that spans projects.
type followedThread struct {
	listedThread
	ProjectID  int64 `json:"project_id"`
	References struct {
		Full string `json:"full"` // acme/api!12
	} `json:"references"`
}

// OpenPulls implements forge.Inbox. A reviewer stays on GitLab's list after they have reviewed.
func (in *inbox) OpenPulls(ctx context.Context, role forge.Role, number int) (forge.PullPage, error) {
	list := reviewedPulls
	if role == forge.AsAuthor {
		list = ownPulls
	}
	p, err := readPage[followedThread](ctx, in.client, list.path(in.me)+"&state=opened&order_by=created_at&sort=desc", number, pageSize)
	if err != nil {
		return forge.PullPage{}, err
	}
	return forge.PullPage{Pulls: in.followed(p, model.Pull), HasMore: p.hasNext, Total: p.total}, nil
}

// updatedThreads reads a page of a list from its place on.
func (in *inbox) updatedThreads(ctx context.Context, list followedList, c *cursor) (forge.Listing, error) {
	at := cmp.Or(c.Places[list.name], place{After: c.start()})
	path := list.path(in.me) + "&state=all&order_by=updated_at&sort=asc&updated_after=" + at.After.String()
	p, err := readPage[followedThread](ctx, in.client, path, at.Pages+1, pageSize)
	if err != nil {
		return forge.Listing{}, err
	}
	if c.Places == nil {
		c.Places = map[string]place{}
	}
	c.Places[list.name] = at.after(p)
	return forge.Listing{Notifications: in.followed(p, list.kind), Now: p.now}, nil
}

// after is the place that follows a page. It stays behind the threads that have yet to settle, so that they are listed again.
func (at place) after(p page[followedThread]) place {
	settled := p.now.Add(-settlingTime)
	if !p.hasNext {
		return place{After: settled}
	}
	if len(p.items) > 0 {
		if reached := min(settled, wholeSecond(p.items[len(p.items)-1].UpdatedAt)); reached > at.After {
			return place{After: reached}
		}
	}
	return place{After: at.After, Pages: at.Pages + 1}
}

// settledDate dates a thread that has yet to settle a moment early. Its date then changes once
// more, and that has its history read again for the comments that did not move its updated_at.
func (t listedThread) settledDate(now model.Time) model.Time {
	if now.Sub(t.UpdatedAt.Time) < settlingTime {
		return t.UpdatedAt.Add(-time.Millisecond)
	}
	return t.UpdatedAt.Time
}

func (in *inbox) followed(p page[followedThread], kind model.ThreadKind) []forge.Notification {
	var all []forge.Notification
	for _, t := range p.items {
		if t.ProjectID <= 0 || t.IID <= 0 { // a group's own work item
			continue
		}
		n := forge.Notification{
			Repo: forge.Repo{ID: t.ProjectID}, Thread: t.thread(kind), Reason: t.reasonOf(in.me), IsFollowed: true, UpdatedAt: t.settledDate(p.now),
		}
		n.Repo.FullName = strings.TrimSuffix(t.References.Full, n.Thread.Ref)
		all = append(all, n)
	}
	return all
}

// reasonOf is the person's strongest role in the thread, or zero.
func (t listedThread) reasonOf(me forge.Person) model.Reason {
	isMe := func(u user) bool { return u.ID == me.ID }
	switch {
	case slices.ContainsFunc(t.Reviewers, isMe):
		return model.ReasonReviewRequested
	case slices.ContainsFunc(t.Assignees, isMe):
		return model.ReasonAssigned
	case isMe(t.Author):
		return model.ReasonAuthor
	default:
		return 0
	}
}
