package inbox

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// Desk is the content of Reviews: the failing branches that concern someone, the pull requests that wait
// for their review, and their own. It follows the state of those, so nothing done in the inbox changes it.
func (s *Inboxes) Desk(ctx context.Context, user model.User) (model.Reviews, error) {
	reviews, err := s.allReviews(ctx, user)
	if err != nil {
		return reviews, err
	}
	return reviews, s.addProgress(ctx, reviews.Requests)
}

// allReviews is Desk before addProgress.
func (s *Inboxes) allReviews(ctx context.Context, user model.User) (reviews model.Reviews, err error) {
	if reviews.Requests, err = s.requestedReviews(ctx, user); err != nil {
		return reviews, err
	}
	if reviews.RedBranches, err = s.redBranches(ctx, user); err != nil {
		return reviews, err
	}
	if reviews.Changed, err = s.changedPulls(ctx, user, reviews.Requests); err != nil {
		return reviews, err
	}
	pulls, err := s.ownPulls(ctx, user)
	if err != nil {
		return reviews, err
	}
	for _, pull := range pulls {
		if pull.Standing == model.StandingAwaited {
			reviews.OnOthers = append(reviews.OnOthers, pull)
		} else {
			reviews.OnMe = append(reviews.OnMe, pull)
		}
	}
	return reviews, nil
}

func (s *Inboxes) requestedReviews(ctx context.Context, user model.User) ([]model.RequestedReview, error) {
	rows, err := s.db.RequestedReviews(ctx, user.ID)
	if err != nil {
		return nil, fmt.Errorf("list the reviews requested from user %d: %w", user.ID, err)
	}
	requests := slices.Grow([]model.RequestedReview(nil), len(rows))
	indexOf := map[model.ThreadID]int{}
	for _, row := range rows {
		i, seen := indexOf[row.Thread.ID]
		if !seen {
			progress := model.PullProgress{Thread: row.Thread.Model(model.Repo(row.Repo))}
			i, indexOf[row.Thread.ID] = len(requests), len(requests)
			requests = append(requests, model.RequestedReview{PullProgress: progress, Author: row.Author, AskedBy: row.Asker, AskedAt: row.ChangedAt})
		}
		if request := &requests[i]; row.Team == "" {
			request.IsDirect, request.AskedBy = true, row.Asker
		} else if !slices.Contains(request.Teams, row.Team) {
			request.Teams = append(request.Teams, row.Team)
		}
	}
	return requests, nil
}

func (s *Inboxes) redBranches(ctx context.Context, user model.User) ([]model.BuildDetails, error) {
	rows, err := s.db.RedBranchesOf(ctx, user.ID)
	if err != nil {
		return nil, fmt.Errorf("list the failing branches of user %d: %w", user.ID, err)
	}
	builds := make([]model.BuildDetails, len(rows))
	for i, row := range rows {
		if builds[i], err = s.db.BuildDetails(ctx, row.Thread.Model(model.Repo(row.Repo))); err != nil {
			return nil, fmt.Errorf("read the details of thread %d: %w", row.Thread.ID, err)
		}
	}
	return builds, nil
}

// changedPulls leaves out the pull requests that are listed as requests already, which a team's request can be.
func (s *Inboxes) changedPulls(ctx context.Context, user model.User, requests []model.RequestedReview) ([]model.ChangedPull, error) {
	rows, err := s.db.ChangedPulls(ctx, user.ID)
	if err != nil {
		return nil, fmt.Errorf("list the pull requests that changed since user %d reviewed them: %w", user.ID, err)
	}
	isRequested := map[model.ThreadID]bool{}
	for _, request := range requests {
		isRequested[request.Thread.ID] = true
	}
	var pulls []model.ChangedPull
	for _, row := range rows {
		if isRequested[row.Thread.ID] {
			continue
		}
		pull := model.ChangedPull{Author: row.Author, ReviewedAt: row.CreatedAt, ChangedAt: cmp.Or(row.OutdatedAt, row.Thread.UpdatedAt)}
		if pull.PullProgress, err = s.pullProgress(ctx, row.Thread.Model(model.Repo(row.Repo))); err != nil {
			return nil, err
		}
		push, err := s.db.PushOf(ctx, row.Repo.ID, "", row.Thread.HeadSHA)
		if err != nil {
			return nil, fmt.Errorf("read the push of %s: %w", row.Thread.HeadSHA, err)
		}
		pusher, err := s.db.Person(ctx, push.PusherID)
		if err != nil {
			return nil, fmt.Errorf("read who pushed %s: %w", row.Thread.HeadSHA, err)
		}
		pull.Pusher = pusher.Login
		pulls = append(pulls, pull)
	}
	return pulls, nil
}

func (s *Inboxes) ownPulls(ctx context.Context, user model.User) ([]model.OwnPull, error) {
	rows, err := s.db.OwnOpenPulls(ctx, user.ID)
	if err != nil {
		return nil, fmt.Errorf("list the open pull requests of user %d: %w", user.ID, err)
	}
	pulls := make([]model.OwnPull, len(rows))
	for i, row := range rows {
		pull := &pulls[i]
		if pull.PullProgress, err = s.pullProgress(ctx, row.Thread.Model(model.Repo(row.Repo))); err != nil {
			return nil, err
		}
		if pull.Awaited, pull.WithoutAccess, err = s.awaited(ctx, row.Thread.ID); err != nil {
			return nil, err
		}
		pull.Standing, pull.Since = rules.StandingOf(pull.PullProgress, pull.Awaited)
	}
	slices.SortStableFunc(pulls, func(a, b model.OwnPull) int { return cmp.Compare(a.Since, b.Since) })
	return pulls, nil
}

// awaited lists the open requests of a pull request, oldest first: those that can be answered, and those that cannot.
func (s *Inboxes) awaited(ctx context.Context, thread model.ThreadID) (awaited, withoutAccess []model.Awaited, err error) {
	rows, err := s.db.ThreadReviewers(ctx, thread)
	if err != nil {
		return nil, nil, fmt.Errorf("list the reviewers of thread %d: %w", thread, err)
	}
	rows = slices.DeleteFunc(rows, func(row db.ThreadReviewersRow) bool { return row.State != model.RequestOpen })
	slices.SortFunc(rows, func(a, b db.ThreadReviewersRow) int {
		return cmp.Or(cmp.Compare(a.ChangedAt, b.ChangedAt), cmp.Compare(a.ID, b.ID))
	})
	for _, row := range rows {
		asked := model.Awaited{Name: row.Name, IsTeam: row.TeamID != 0, AskedAt: row.ChangedAt}
		if !row.HasAccess {
			withoutAccess = append(withoutAccess, asked)
			continue
		}
		if asked.AwayUntil, err = s.notifier.AwayUntil(ctx, row.UserID); err != nil {
			return nil, nil, err
		}
		awaited = append(awaited, asked)
	}
	return awaited, withoutAccess, nil
}

func (s *Inboxes) pullProgress(ctx context.Context, pull model.Thread) (model.PullProgress, error) {
	progress := model.PullProgress{Thread: pull}
	checks, err := s.db.CurrentChecks(ctx, pull.Repo.ID, pull.HeadSHA)
	if err != nil {
		return progress, fmt.Errorf("list the checks of thread %d: %w", pull.ID, err)
	}
	progress.Checks = rules.SumChecks(checks)
	reviews, err := s.db.PullReviews(ctx, pull.ID)
	if err != nil {
		return progress, fmt.Errorf("list the reviews of thread %d: %w", pull.ID, err)
	}
	progress.Opinions = rules.Opinions(model.Map(reviews, func(r db.PullReviewsRow) model.Opinion {
		return model.Opinion{Login: r.Login, IsBot: r.IsBot, Verdict: r.Verdict, At: r.CreatedAt}
	}))
	return progress, nil
}
