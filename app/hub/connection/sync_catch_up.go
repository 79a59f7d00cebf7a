package connection

import (
	"errors"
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

// repoCatchUp is the catch-up on one repository.
type repoCatchUp struct {
	*syncRun
	repo     forge.Repo
	access   *foundRepo
	cursor   db.SyncedRepoRow
	progress *progress
	// isFirst is set if the repository has had no catch-up before.
	isFirst, isDeep bool
}

// catchUp fetches and applies the changes to a repository that no webhook delivered. Those from before the
// cursor's NewsAt are history, which the first catch-up stores without notifying anyone. Later ones are news.
// It returns errLater if the repository has more than one turn can read.
func (s *syncRun) catchUp(found *foundRepo, isDeep bool) error {
	repo := found.Repo
	cursor, err := s.forges.db.SyncedRepo(s.ctx, s.connection.ID, repo.ID)
	if db.Missing(err) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("read the catch-up cursor of %s: %w", repo.FullName, err)
	}
	if cursor.IsBehind {
		if err := s.setBehind(repo, false); err != nil {
			return err
		}
	}
	cursor.NewsAt, cursor.CaughtUpAt, cursor.DeepAt = s.rewind(cursor.NewsAt), s.rewind(cursor.CaughtUpAt), s.rewind(cursor.DeepAt)
	cursor.ChecksNewsAt = s.rewind(cursor.ChecksNewsAt)
	c := repoCatchUp{syncRun: s, repo: repo, access: found, cursor: cursor, isFirst: cursor.CaughtUpAt == 0, isDeep: isDeep}
	if c.progress, err = progressOf(cursor); err != nil {
		return err
	}
	switch err := c.run(); {
	case rest.Is(err, rest.Missing, rest.Inapplicable): // It has neither issues nor pull requests.
		return nil
	case err != nil && cursor.IsBehind && !rest.Is(err, rest.Forbidden):
		return errors.Join(err, s.setBehind(repo, true))
	default:
		return s.noteGap(repo.FullName, err)
	}
}

func (c repoCatchUp) run() error {
	// For as long as nothing is found, the request stays the same, and so its answer can be "not modified".
	since := c.cursor.UnchangedAt.Earlier(c.since(c.cursor.CaughtUpAt))
	found, isUnchanged, failure := c.readThreads(since)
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
	if failure == nil {
		failure = c.readTheRest(found)
	}
	return errors.Join(failure, c.write(func(tx *db.Tx) error {
		if failure != nil {
			return c.progress.save(c.ctx, tx, c.cursor.RepoID)
		}
		if !isUnchanged {
			since = 0
		}
		return c.saveCursor(tx, since)
	}))
}

func (c repoCatchUp) readTheRest(found []forge.Change) error {
	if c.isDeep || c.cursor.IsBehind {
		others, err := c.api.OtherChanges(c.ctx, c.repo, c.since(c.cursor.DeepAt))
		if rest.UnlessUnavailable(err) != nil {
			return err
		}
		if err := c.applyHistoryAndNews(c.withoutOldTexts(others)); err != nil {
			return err
		}
	}
	if err := c.recheckThreads(found); err != nil {
		return err
	}
	return c.readBuilds()
}

func (c repoCatchUp) saveCursor(tx *db.Tx, unchangedAt model.Time) error {
	if c.isDeep {
		if err := tx.SetDeepCaughtUp(c.ctx, c.token.Now, c.cursor.DeepRequests, c.cursor.RepoID); err != nil {
			return fmt.Errorf("record the deep catch-up of %s: %w", c.repo.FullName, err)
		}
	}
	err := tx.SetCaughtUp(c.ctx, c.cursor.NewsAt, c.token.Now, unchangedAt, c.cursor.RepoID)
	return model.Wrap(err, "save the catch-up cursor of %s", c.repo.FullName)
}

// since is where to begin reading what was last read at a time.
func (c repoCatchUp) since(last model.Time) model.Time {
	return max(c.cursor.NewsAt, last.Add(-catchUpOverlap))
}

// readThreads lists the changes to the repository's issues, pull requests and releases. For the first catch-up
// they begin with the history of its open pull requests. With an error it returns what it has so far.
func (c repoCatchUp) readThreads(since model.Time) (found []forge.Change, isUnchanged bool, err error) {
	if c.isFirst {
		found, err = c.progress.read(c, 0)
		if found = slices.DeleteFunc(found, func(change forge.Change) bool { return !c.isHistory(change) }); err != nil {
			return found, false, err
		}
	}
	news, err := c.progress.read(c, since)
	isUnchanged = len(news) == 0 && c.cursor.Progress == nil
	return append(found, c.withoutOldTexts(news)...), isUnchanged, err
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

// applyHistoryAndNews first asks about those whom the changes concern, if they may be readers though no grant says so.
func (c repoCatchUp) applyHistoryAndNews(changes []forge.Change) error {
	if !c.access.isComplete {
		n, err := needOf(c.ctx, c.forges.db.Queries, c.connection.ID, changes)
		if err == nil {
			err = c.askAbout(c.access, n.strangers)
		}
		if err != nil {
			return err
		}
	}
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
