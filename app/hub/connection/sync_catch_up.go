package connection

import (
	"fmt"
	"slices"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/hub/ingest"
	"belfry/app/model"
	"belfry/db"
)

// catchUpOverlap is how far a catch-up reaches back into the period that the last one read. A
// forge dates a change before it commits it, so the last one may have missed such a change.
const catchUpOverlap = 2 * time.Minute

// catchUp fetches the changes that no webhook delivered. Each repository has its own cursor, so
// a rate limit half way loses no progress, and a repository that fails does not block the others.
func (s *syncRun) catchUp() error {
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
	cursor.NewsAt, cursor.CaughtUpAt = s.rewind(cursor.NewsAt), s.rewind(cursor.CaughtUpAt)
	isFirst := cursor.CaughtUpAt == 0
	var history []forge.Change
	if isFirst {
		if history, err = s.api.Changes(s.ctx, repo, 0); err != nil {
			return err
		}
	}
	news, err := s.api.Changes(s.ctx, repo, max(cursor.NewsAt, cursor.CaughtUpAt.Add(-catchUpOverlap)))
	if err != nil {
		return err
	}
	// Leave out texts from before the connection was made. The API does not say whether a mention
	// in one was always there, or was added by a recent edit.
	news = slices.DeleteFunc(news, func(c forge.Change) bool { return c.Action != forge.Seen && c.When() < cursor.NewsAt })
	hasDeferred, err := s.forges.db.HasDeferredInRepo(s.ctx, s.connection.ID, repo.ID)
	if err != nil {
		return fmt.Errorf("look for deferred changes in %s: %w", repo.FullName, err)
	}
	// A webhook that was deferred meanwhile must be applied before the first catch-up, which
	// would otherwise store its changes as history, so that nobody is notified of them.
	if hasDeferred && isFirst {
		return s.setBehind(repo, true)
	}
	// The first catch-up also counts as history what happened in the very second of NewsAt, when
	// Belfry was connected.
	isHistory := func(c forge.Change) bool { return isFirst && c.When() <= cursor.NewsAt }
	history = slices.DeleteFunc(slices.Concat(history, news), func(c forge.Change) bool { return !isHistory(c) })
	if err := s.applyFound(history, true); err != nil {
		return err
	}
	if err := s.applyFound(slices.DeleteFunc(news, isHistory), false); err != nil {
		return err
	}
	return s.forges.db.Write(s.ctx, func(tx *db.Tx) error {
		err := tx.SetCaughtUp(s.ctx, cursor.NewsAt, s.token.Now, cursor.RepoID)
		return model.Wrap(err, "save the catch-up cursor of %s", repo.FullName)
	})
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

// changesPerWrite keeps a long history from holding up other writers.
const changesPerWrite = 100

func (s *syncRun) applyFound(changes []forge.Change, isQuiet bool) error {
	for chunk := range slices.Chunk(changes, changesPerWrite) {
		err := s.forges.db.Write(s.ctx, func(tx *db.Tx) error {
			for _, change := range chunk {
				if err := s.applyOne(tx, change, isQuiet); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *syncRun) applyOne(tx *db.Tx, change forge.Change, isQuiet bool) error {
	if change.Validate() != nil {
		return nil //nolint:nilerr // one odd entry must not stop every catch-up
	}
	if err := ingest.NewResolver(s.ctx, tx, s.connection).Restrict(change); err != nil {
		return err
	}
	// The survey's lists may lack the people in a change that happened after this sync began.
	if !isQuiet && change.When() >= s.token.Now {
		isDeferred, err := deferIfUnsure(s.ctx, tx, s.connection, []forge.Change{change}, nil)
		if err != nil {
			return err
		}
		if isDeferred {
			return nil
		}
	}
	_, err := s.forges.ingester.Apply(s.ctx, tx, s.connection, change, tx.Now, isQuiet)
	return err
}
