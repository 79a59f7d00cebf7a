package connection

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/db"
)

// catchUpOverlap is how far a catch-up reaches back into the period that the last one read. A
// forge dates a change before it commits it, so the last one may have missed such a change.
const catchUpOverlap = 2 * time.Minute

// deepEvery is the longest time between a repository's deep catch-ups. One is also made when Belfry
// starts and when an administrator asks for a sync. It reads what would cost too many requests every time.
const deepEvery = 6 * time.Hour

// repoCatchUp is the catch-up on one repository.
type repoCatchUp struct {
	*syncRun
	repo   forge.Repo
	cursor db.SyncedRepoRow
	// isFirst is set if the repository has had no catch-up before.
	isFirst, isDeep bool
}

// catchUp fetches the changes that no webhook delivered. Each repository has its own cursor, so
// a rate limit half way loses no progress, and a repository that fails does not block the others.
// Those that have waited longest go first, or a rate limit would always stop it before the same ones.
func (s *syncRun) catchUp() error {
	cursors, err := s.forges.db.CatchUpTimes(s.ctx, s.connection.ID)
	if err != nil {
		return fmt.Errorf("read the catch-up cursors of %s: %w", s.connection.Name, err)
	}
	caughtUpAt := make(map[int64]model.Time, len(cursors))
	for _, cursor := range cursors {
		caughtUpAt[cursor.ForgeID] = cursor.CaughtUpAt
	}
	slices.SortStableFunc(s.survey.Repos, func(a, b forge.Surveyed) int { return cmp.Compare(caughtUpAt[a.ID], caughtUpAt[b.ID]) })

	var firstErr error
	for _, repo := range s.survey.Repos {
		switch err := s.catchUpOn(repo.Repo); {
		case rest.Is(err, rest.Forbidden):
			s.survey.Gaps = append(s.survey.Gaps, repo.FullName+": "+err.Error())
		case rest.Is(err, rest.Missing, rest.Inapplicable): // It has neither issues nor pull requests.
		case rest.Halts(err):
			return err
		case firstErr == nil:
			firstErr = err
		}
	}
	return firstErr
}

// catchUpOn fetches and applies one repository's changes. Those from before the cursor's NewsAt
// are history, which the first catch-up stores without notifying anyone. Later ones are news.
func (s *syncRun) catchUpOn(repo forge.Repo) error {
	cursor, err := s.forges.db.SyncedRepo(s.ctx, s.connection.ID, repo.ID)
	if db.Missing(err) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("read the catch-up cursor of %s: %w", repo.FullName, err)
	}
	if !s.isFull && !cursor.IsBehind {
		return nil
	}
	if cursor.IsBehind {
		if err := s.setBehind(repo, false); err != nil {
			return err
		}
	}
	cursor.NewsAt, cursor.CaughtUpAt, cursor.DeepAt = s.rewind(cursor.NewsAt), s.rewind(cursor.CaughtUpAt), s.rewind(cursor.DeepAt)
	cursor.ChecksNewsAt = s.rewind(cursor.ChecksNewsAt)
	isDeep := s.isFull && (cursor.DeepRequests > 0 || s.token.Now.Sub(cursor.DeepAt) >= deepEvery)
	return repoCatchUp{syncRun: s, repo: repo, cursor: cursor, isFirst: cursor.CaughtUpAt == 0, isDeep: isDeep}.run()
}

func (c repoCatchUp) run() error {
	found, err := c.readThreads()
	if err != nil {
		return err
	}
	hasDeferred, err := c.forges.db.HasDeferredInRepo(c.ctx, c.connection.ID, c.repo.ID)
	if err != nil {
		return fmt.Errorf("look for deferred changes in %s: %w", c.repo.FullName, err)
	}
	// A webhook that was deferred meanwhile must be applied before the first catch-up, which
	// would otherwise store its changes as history, so that nobody is notified of them.
	if hasDeferred && c.isFirst {
		return c.setBehind(c.repo, true)
	}
	if err := c.applyHistoryAndNews(found); err != nil {
		return err
	}
	if err := c.recheckThreads(found); err != nil {
		return err
	}
	if err := c.readBuilds(); err != nil {
		return err
	}
	return c.forges.db.Write(c.ctx, func(tx *db.Tx) error {
		if c.isDeep {
			if err := tx.SetDeepCaughtUp(c.ctx, c.token.Now, c.cursor.DeepRequests, c.cursor.RepoID); err != nil {
				return fmt.Errorf("record the deep catch-up of %s: %w", c.repo.FullName, err)
			}
		}
		err := tx.SetCaughtUp(c.ctx, c.cursor.NewsAt, c.token.Now, c.cursor.RepoID)
		return model.Wrap(err, "save the catch-up cursor of %s", c.repo.FullName)
	})
}

// since is where to begin reading what was last read at a time.
func (c repoCatchUp) since(last model.Time) model.Time {
	return max(c.cursor.NewsAt, last.Add(-catchUpOverlap))
}

// readThreads lists the changes to the repository's threads. For the first catch-up they begin with the history of its open pull requests.
func (c repoCatchUp) readThreads() (history []forge.Change, err error) {
	if c.isFirst {
		if history, err = c.api.Changes(c.ctx, c.repo, 0); err != nil {
			return nil, err
		}
	}
	news, err := c.api.Changes(c.ctx, c.repo, c.since(c.cursor.CaughtUpAt))
	if err != nil {
		return nil, err
	}
	if c.isDeep || c.cursor.IsBehind {
		others, err := c.api.OtherChanges(c.ctx, c.repo, c.since(c.cursor.DeepAt))
		if rest.UnlessUnavailable(err) != nil {
			return nil, err
		}
		news = append(news, others...)
	}
	return append(slices.DeleteFunc(history, func(change forge.Change) bool { return !c.isHistory(change) }), c.withoutOldTexts(news)...), nil
}

// withoutOldTexts leaves out texts from before the connection was made. The API does not say
// whether a mention in one was always there, or was added by a recent edit.
func (c repoCatchUp) withoutOldTexts(changes []forge.Change) []forge.Change {
	return slices.DeleteFunc(changes, func(change forge.Change) bool {
		return change.Action != forge.Seen && change.Action != forge.Moved && change.When() < c.cursor.NewsAt
	})
}

// isHistory tells whether the first catch-up stores a change without notifying anyone. That includes
// what happened in the very second of NewsAt, when Belfry was connected.
func (c repoCatchUp) isHistory(change forge.Change) bool {
	return c.isFirst && change.When() <= c.cursor.NewsAt
}

func (c repoCatchUp) applyHistoryAndNews(changes []forge.Change) error {
	return c.applyOldAndNew(changes, changesPerWrite, c.isHistory)
}

// rewind corrects a time that was noted while the forge's clock was ahead, now that the clock
// has been set back. It goes back to before the last sync, so that no change is missed.
func (s *syncRun) rewind(noted model.Time) model.Time {
	if noted <= s.token.Now.Add(catchUpOverlap) {
		return noted
	}
	return min(s.token.Now, s.lastSyncedAt).Add(-syncEvery)
}

func (s *syncRun) setBehind(repo forge.Repo, isBehind bool) error {
	return s.forges.db.Write(s.ctx, func(tx *db.Tx) error {
		err := tx.SetBehind(s.ctx, isBehind, s.connection.ID, repo.ID)
		return model.Wrap(err, "record whether %s needs a catch-up", repo.FullName)
	})
}
