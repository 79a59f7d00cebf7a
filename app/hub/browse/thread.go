package browse

import (
	"context"
	"fmt"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/app/rules"
)

// ThreadOverview reads a thread, with one page of its timeline, for someone who may read it.
func (c *Catalog) ThreadOverview(ctx context.Context, user model.User, ref access.ThreadRef, paging model.Paging) (o model.ThreadOverview, err error) {
	t, err := c.access.Thread(ctx, user, ref)
	if err != nil {
		return o, err
	}
	if o.Permission, err = c.access.Permission(ctx, user, t.Repo.ID); err != nil {
		return o, err
	}
	// The open page compares its version with the current one, and shows a banner if they differ.
	// The version must not be newer than the content, or a comment that arrives while the page is
	// being read would be neither on the page nor in a banner. So the counts are read before the
	// timeline, and the rest is taken from the very details that the page shows.
	counts, err := c.live.ThreadCounts(ctx, user.ID, t.ID)
	if err != nil {
		return o, err
	}
	if o.ThreadDetails, err = c.db.ThreadDetails(ctx, t); err != nil {
		return o, fmt.Errorf("read the details of thread %d: %w", t.ID, err)
	}
	o.Version = rules.VersionOf(o.ThreadDetails, counts)
	if o.Author, err = c.db.Person(ctx, t.AuthorID); err != nil {
		return o, fmt.Errorf("read the author of thread %d: %w", t.ID, err)
	}
	if o.Excerpt, err = c.forgeExcerpt(ctx, user, t, model.TextID{Kind: model.DescriptionText}); err != nil {
		return o, err
	}
	if o.Pusher, err = c.pusherOfHead(ctx, t); err != nil {
		return o, err
	}
	if o.Timeline, err = c.timeline(ctx, user, t, o.Permission, paging); err != nil {
		return o, err
	}
	if o.Subscription, err = c.inboxes.Subscription(ctx, user, t); err != nil {
		return o, err
	}
	isOwn := t.Kind != model.Release && t.AuthorID == user.Person().ID
	isEditable := t.Kind == model.Issue || t.Kind == model.Pull || t.Kind == model.Release
	o.MayEdit = t.Repo.Local() && isEditable && (isOwn || o.Permission >= model.Write)
	if !o.MayEdit {
		return o, nil
	}
	if o.SuggestedLogins, err = c.db.SuggestedLogins(ctx, t.Repo.ID, t.Repo.OrgID); err != nil {
		return o, fmt.Errorf("suggest people for thread %d: %w", t.ID, err)
	}
	o.SuggestedTeams, err = c.db.SuggestedTeams(ctx, t.Repo.OrgID)
	return o, model.Wrap(err, "suggest teams for thread %d", t.ID)
}

// Build reads a build's thread for someone who may read it.
func (c *Catalog) Build(ctx context.Context, user model.User, ref access.ThreadRef) (model.BuildDetails, error) {
	t, err := c.access.Thread(ctx, user, ref)
	if err != nil {
		return model.BuildDetails{}, err
	}
	build, err := c.db.BuildDetails(ctx, t)
	return build, model.Wrap(err, "read the details of thread %d", t.ID)
}

func (c *Catalog) pusherOfHead(ctx context.Context, pull model.Thread) (string, error) {
	if pull.Kind != model.Pull {
		return "", nil
	}
	push, err := c.db.PushOf(ctx, pull.Repo.ID, "", pull.HeadSHA)
	if err != nil {
		return "", fmt.Errorf("read the push of %s: %w", pull.HeadSHA, err)
	}
	pusher, err := c.db.Person(ctx, push.PusherID)
	return pusher.Login, model.Wrap(err, "read who pushed %s", pull.HeadSHA)
}
