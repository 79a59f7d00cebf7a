package connection

import (
	"cmp"
	"slices"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/hub/ingest"
	"belfry/app/model"
	"belfry/db"
)

// Each catch-up reads a little of the last one's time again: a forge dates a change before it commits it.
const catchUpOverlap = 2 * time.Minute

// catchUp brings what no webhook did. Each repository keeps its own place, so
// a rate limit half way costs nothing, and a broken one holds up no other.
func (s *syncRun) catchUp() error {
	var broken error
	for _, repo := range s.survey.Repos {
		switch err := s.catchUpOn(repo.Repo); {
		case rest.Is(err, rest.Forbidden):
			s.survey.Gaps = append(s.survey.Gaps, repo.FullName+": "+err.Error())
		case rest.Is(err, rest.Missing, rest.Inapplicable): // It has neither issues nor pull requests.
		case rest.Halts(err):
			return err
		default:
			broken = cmp.Or(broken, err)
		}
	}
	return broken
}

func (s *syncRun) catchUpOn(repo forge.Repo) error {
	place, err := s.forges.db.SyncedRepo(s.ctx, s.connection.ID, repo.ID)
	if db.Missing(err) || err == nil && !s.isFull && !place.IsBehind {
		return nil
	}
	if err == nil && place.IsBehind {
		err = s.setBehind(repo, false)
	}
	if err != nil {
		return err
	}
	place.NewsAt, place.CaughtUpAt = s.rewind(place.NewsAt), s.rewind(place.CaughtUpAt)
	var history []forge.Change
	if place.CaughtUpAt == 0 {
		if history, err = s.api.Changes(s.ctx, repo, 0); err != nil {
			return err
		}
	}
	news, err := s.api.Changes(s.ctx, repo, max(place.NewsAt, place.CaughtUpAt.Add(-catchUpOverlap)))
	if err != nil {
		return err
	}
	// Whom a text from before the connection has always mentioned cannot be told from whom an edit added.
	news = slices.DeleteFunc(news, func(c forge.Change) bool { return c.Action != forge.Seen && c.When() < place.NewsAt })
	// A webhook that came meanwhile goes first, or what it says would be taken for history.
	if waits, err := s.forges.db.HasDeferredInRepo(s.ctx, s.connection.ID, repo.ID); err != nil || waits && place.CaughtUpAt == 0 {
		return cmp.Or(err, s.setBehind(repo, true))
	}
	// The second in which Belfry was connected is history the first time that it is read.
	isHistory := func(c forge.Change) bool { return place.CaughtUpAt == 0 && c.When() <= place.NewsAt }
	history = slices.DeleteFunc(slices.Concat(history, news), func(c forge.Change) bool { return !isHistory(c) })
	if err := s.applyFound(history, true); err != nil {
		return err
	}
	if err := s.applyFound(slices.DeleteFunc(news, isHistory), false); err != nil {
		return err
	}
	return s.forges.db.Write(s.ctx, func(tx *db.Tx) error { return tx.SetCaughtUp(s.ctx, place.NewsAt, s.token.Now, place.RepoID) })
}

// rewind corrects a time that was noted while the forge's clock was ahead, now that the clock
// has been set back. It goes back to before the last sync, so that nothing is passed over.
func (s *syncRun) rewind(noted model.Time) model.Time {
	if !ingest.IsInFuture(noted, s.token.Now) {
		return noted
	}
	return min(s.token.Now, s.lastSyncedAt).Add(-syncEvery)
}

func (s *syncRun) setBehind(repo forge.Repo, isBehind bool) error {
	return s.forges.db.Write(s.ctx, func(tx *db.Tx) error { return tx.SetBehind(s.ctx, isBehind, s.connection.ID, repo.ID) })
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
	// The lists may not know of those in what happened after this reading began.
	if !isQuiet && change.When() >= s.token.Now {
		if isDeferred, err := deferIfUnsure(s.ctx, tx, s.connection, []forge.Change{change}, nil); err != nil || isDeferred {
			return err
		}
	}
	_, err := s.forges.ingester.Apply(s.ctx, tx, s.connection, change, tx.Now, isQuiet)
	return err
}
