package gitlab

import (
	"cmp"
	"context"
	"slices"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

const (
	// maxJoined lets the joined threads of one project fit on a page.
	maxJoined = pageSize
	// joinedLifetime is how long a joined thread may be quiet before it is forgotten.
	joinedLifetime = 30 * 24 * time.Hour
)

// joinedThread is one in which the person has commented or been mentioned, and has no role.
// GitLab mails them about it but has no list of such threads, so the cursor holds one.
type joinedThread struct {
	ProjectID int64            `json:"project"`
	Kind      model.ThreadKind `json:"kind"`
	Number    int64            `json:"number"`
	Reason    model.Reason     `json:"reason"`
	ActiveAt  model.Time       `json:"active_at"`
	// After is the time from which its updates have yet to be read.
	After model.Time `json:"after"`
}

func (j joinedThread) key() threadKey { return threadKey{j.ProjectID, j.Kind, j.Number} }

func (c cursor) indexOfJoined(key threadKey) int {
	return slices.IndexFunc(c.Joined, func(j joinedThread) bool { return j.key() == key })
}

// join puts a new thread first in line.
func (c *cursor) join(key threadKey, reason model.Reason, at model.Time) {
	if i := c.indexOfJoined(key); i >= 0 {
		c.Joined[i].ActiveAt = max(c.Joined[i].ActiveAt, at)
		return
	}
	c.Joined = slices.Insert(c.Joined, 0, joinedThread{
		ProjectID: key.repoID, Kind: key.kind, Number: key.number, Reason: reason, ActiveAt: at, After: max(c.start(), at.Add(-settlingTime)),
	})
}

// trimJoined forgets the threads that have been quiet for longest.
func (c *cursor) trimJoined(now model.Time) {
	c.Joined = slices.DeleteFunc(c.Joined, func(j joinedThread) bool { return now.Sub(j.ActiveAt) > joinedLifetime })
	for len(c.Joined) > maxJoined {
		quietest := slices.MinFunc(c.Joined, func(a, b joinedThread) int { return cmp.Compare(a.ActiveAt, b.ActiveAt) })
		c.forgetJoined(quietest.key())
	}
}

func (c *cursor) forgetJoined(key threadKey) {
	c.Joined = slices.DeleteFunc(c.Joined, func(j joinedThread) bool { return j.key() == key })
}

// joinMentioning joins the threads of the to-dos after the id listedID that make the person a participant.
func (in *inbox) joinMentioning(c *cursor, todos []todo, listedID int64) {
	for _, t := range todos {
		if n := in.notification(t); t.ID > listedID && n.IsFollowed && t.Target.reasonOf(in.me) == 0 {
			c.join(keyOf(n), n.Reason, n.UpdatedAt)
		}
	}
}

// ownComment is one of the person's events.
type ownComment struct {
	ProjectID int64      `json:"project_id"`
	CreatedAt forge.Time `json:"created_at"`
	Note      struct {
		On     string `json:"noteable_type"`
		Number int64  `json:"noteable_iid"`
	} `json:"note"`
}

var noteableKinds = map[string]model.ThreadKind{"Issue": model.Issue, "MergeRequest": model.Pull}

// joinCommented joins the threads of the person's latest comments. It lists nothing.
func (in *inbox) joinCommented(ctx context.Context, c *cursor) (forge.Listing, error) {
	p, err := readPage[ownComment](ctx, in.client, "/events?action=commented&sort=desc", 1, pageSize)
	if err != nil {
		return forge.Listing{}, err
	}
	seenAt := c.CommentedAt
	for _, e := range slices.Backward(p.items) {
		if kind, isThread := noteableKinds[e.Note.On]; isThread && e.ProjectID > 0 && e.Note.Number > 0 && e.CreatedAt.Time > seenAt {
			c.join(threadKey{e.ProjectID, kind, e.Note.Number}, model.ReasonParticipating, e.CreatedAt.Time)
		}
	}
	c.CommentedAt = p.now.Add(-settlingTime)
	c.trimJoined(p.now)
	return forge.Listing{Now: p.now}, nil
}

// joinedThreads asks about the thread that is first in line, and about the others of its project and kind.
func (in *inbox) joinedThreads(ctx context.Context, c *cursor) (forge.Listing, error) {
	first := c.Joined[0]
	isApart := func(j joinedThread) bool { return j.ProjectID != first.ProjectID || j.Kind != first.Kind }
	asked := slices.DeleteFunc(slices.Clone(c.Joined), isApart)
	c.Joined = slices.DeleteFunc(c.Joined, func(j joinedThread) bool { return !isApart(j) })

	p, err := readPage[followedThread](ctx, in.client, updatesPath(asked), 1, pageSize)
	if rest.Is(err, rest.Missing, rest.Forbidden) {
		return forge.Listing{}, nil // The person has lost the project, and so its threads stay out of line.
	}
	if err != nil {
		c.Joined = append(c.Joined, asked...)
		return forge.Listing{}, err
	}
	for _, j := range asked {
		j.After = p.now.Add(-settlingTime)
		c.Joined = append(c.Joined, j)
	}
	updated := in.followed(p, first.Kind)
	for i, n := range updated {
		if n.Reason != 0 { // The list for their role has it.
			c.forgetJoined(keyOf(n))
		} else if j := c.indexOfJoined(keyOf(n)); j >= 0 {
			updated[i].Reason, c.Joined[j].ActiveAt = c.Joined[j].Reason, n.UpdatedAt
		}
	}
	return forge.Listing{Notifications: updated, Now: p.now}, nil
}

// updatesPath lists those of the threads that have changed. They must be of one project and kind.
func updatesPath(threads []joinedThread) string {
	first := threads[0]
	after, numbers := first.After, ""
	for _, j := range threads {
		after = min(after, j.After)
		numbers += rest.Path("&iids%%5B%%5D=%d", j.Number)
	}
	return threadsPath(forge.Repo{ID: first.ProjectID}, first.Kind) + "?state=all&updated_after=" + after.String() + numbers
}
