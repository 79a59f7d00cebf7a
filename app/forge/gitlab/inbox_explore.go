package gitlab

import (
	"context"

	"belfry/app/forge"
	"belfry/app/forge/rest"
)

// turn is one request of Explore, which moves the cursor.
type turn struct {
	isNeeded bool
	take     func(context.Context, *cursor) (forge.Listing, error)
}

// Explore implements forge.Inbox. It takes turns among the threads that the person follows and their older to-dos.
func (in *inbox) Explore(ctx context.Context, from forge.Cursor) (forge.Listing, error) {
	c := readCursor(from)
	if c.ImportedAt == 0 {
		return forge.Listing{}, nil
	}
	round := in.round(c)
	next := c.Turn % len(round)
	for !round[next].isNeeded {
		next = (next + 1) % len(round)
	}
	c.Turn = next + 1
	listing, err := round[next].take(ctx, &c)
	// One list that keeps failing, as a slow query does, must not stop the others. It keeps its place for its next turn.
	if rest.Halts(err) {
		return forge.Listing{}, err
	}
	return c.addTo(listing)
}

// round has the issues first, since OpenPulls also reads most of the merge requests.
func (in *inbox) round(c cursor) []turn {
	updated := func(list followedList) turn {
		return turn{true, func(ctx context.Context, c *cursor) (forge.Listing, error) { return in.updatedThreads(ctx, list, c) }}
	}
	joined := turn{len(c.Joined) > 0, in.joinedThreads}
	return []turn{
		updated(ownIssues), updated(assignedIssues), {true, in.joinCommented}, joined,
		updated(ownPulls), updated(reviewedPulls), updated(assignedPulls), joined,
		{c.HasOlder, in.olderTodos},
	}
}
