package inbox

import (
	"context"
	"fmt"

	"belfry/app/filter"
	"belfry/app/model"
)

// AskForPaths has the paths read that a search of the inbox needs, and counts the pull requests that lack them.
// It looks at the newest that fit the rest of the search, so searching again reaches further back.
func (s *Inboxes) AskForPaths(ctx context.Context, user model.User, search model.InboxFilter) (lack model.LackOfPaths, err error) {
	if !filter.Of(search.Query).Uses(filter.Path) {
		return lack, nil
	}
	search.Query = filter.Without(search.Query, filter.Path)
	ids, err := s.db.PullsWithoutPaths(ctx, s.inboxView(user, search), maxPathReads)
	if err != nil {
		return lack, fmt.Errorf("list the pull requests of user %d that have no paths: %w", user.ID, err)
	}
	pulls := make([]model.Thread, len(ids))
	for i, id := range ids {
		if pulls[i], err = s.db.Thread(ctx, id); err != nil {
			return lack, fmt.Errorf("read thread %d: %w", id, err)
		}
	}
	lack, err = s.wantNewPaths(ctx, pulls)
	lack.MayBeMore = len(ids) == maxPathReads
	return lack, err
}

// wantNewPaths is wantPaths for a page that is drawn again and again. It writes only if there is something new to ask for.
func (s *Inboxes) wantNewPaths(ctx context.Context, pulls []model.Thread) (model.LackOfPaths, error) {
	var known model.LackOfPaths
	var unasked []model.Thread
	for _, pull := range pulls {
		areComing, canAsk, err := s.pathProspects(ctx, pull)
		switch {
		case err != nil:
			return known, err
		case areComing:
			known.Coming++
		case canAsk && len(unasked) == maxPathReads:
			known.MayBeMore = true
		case canAsk:
			unasked = append(unasked, pull)
		default:
			known.NotComing++
		}
	}
	asked, err := s.wantPaths(ctx, unasked)
	known.Coming, known.NotComing = known.Coming+asked.Coming, known.NotComing+asked.NotComing
	return known, err
}

func (s *Inboxes) pathProspects(ctx context.Context, pull model.Thread) (areComing, canAsk bool, err error) {
	if areComing, err = s.db.PathsAreComing(ctx, pull.ID); err != nil || areComing {
		return areComing, false, model.Wrap(err, "look for a read of the paths of thread %d", pull.ID)
	}
	canAsk, _, err = s.db.CanAskForPaths(ctx, pull, s.db.Now())
	return false, canAsk, model.Wrap(err, "check whether the paths of thread %d can be asked for", pull.ID)
}
