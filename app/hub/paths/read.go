package paths

import (
	"context"
	"errors"
	"fmt"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/db"
)

// listTimeout is how long a forge gets for all the pages of one list.
const listTimeout = 5 * time.Minute

// read is one attempt at a pull request's paths.
type read struct {
	*PathReader
	row        db.PathRead
	pull       model.Thread
	connection db.Connection
}

// ReadPaths makes one attempt at a pull request's paths, and records how it went. A failure of the forge is not its error.
func (s *PathReader) ReadPaths(ctx context.Context, id model.ThreadID) (err error) {
	r := &read{PathReader: s}
	if r.row, err = s.db.PathReadOf(ctx, id); err == nil {
		r.pull, err = s.db.Thread(ctx, id)
	}
	if err == nil {
		r.connection, err = s.db.ConnectionByID(ctx, r.row.ConnectionID)
	}
	if db.Missing(err) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("begin to read the paths of thread %d: %w", id, err)
	}
	stored, err := s.db.PathsOf(ctx, r.pull)
	if err != nil {
		return fmt.Errorf("read the stored paths of thread %d: %w", id, err)
	}
	if stored.Age == model.PathsCurrent { // A push has brought back the head that they were read for.
		return r.record(ctx, func(tx *db.Tx) error { return r.endWait(ctx, tx) })
	}
	if err = r.tryTokens(ctx); err == nil || ctx.Err() != nil {
		return err
	}
	// If the lane failed, this read would come back first, and hold up the others.
	s.log.Error("reading the paths of a pull request failed", "thread", id, "error", err)
	return r.retry(ctx, faultInternal, 0)
}

// tryTokens goes on to people's own tokens only if the connection has none that the forge takes for this pull request.
func (r *read) tryTokens(ctx context.Context) error {
	fault := faultNoToken
	for _, find := range []func(context.Context) ([]token, error){r.teamToken, r.ownTokens} {
		tokens, err := find(ctx)
		if err != nil {
			return err
		}
		var soonest wait
		for _, t := range tokens {
			if w := r.waitFor(t); w.until() > r.db.Now() {
				soonest = soonest.sooner(w)
				continue
			}
			diff, failure := r.fetch(ctx, t)
			call, isCall := errors.AsType[*rest.Error](failure)
			switch {
			case failure == nil:
				return r.succeed(ctx, diff)
			case ctx.Err() != nil || !isCall:
				return errors.Join(ctx.Err(), failure)
			case call.Fault == rest.RateLimited:
				if err := r.pause(ctx, t, call.Wait); err != nil {
					return err
				}
				soonest = soonest.sooner(r.waitFor(t))
			case rest.Is(call, rest.Unreachable, rest.Broken, rest.Garbled, rest.Unready):
				r.logFailure(call)
				return r.retry(ctx, faultOf(call), call.Wait)
			default:
				r.logFailure(call)
				fault = faultOf(call)
			}
		}
		if soonest.until() != 0 {
			return r.postpone(ctx, soonest)
		}
	}
	return r.record(ctx, func(tx *db.Tx) error { return r.giveUp(ctx, tx, fault) })
}

// fetch finds the repository by its id, since another may have taken the name that Belfry has stored.
func (r *read) fetch(ctx context.Context, t token) (forge.Diff, error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	api, err := r.apiWith(t)
	if err != nil {
		return forge.Diff{}, err
	}
	repo, err := api.Repo(ctx, r.pull.Repo.ForgeID)
	if rest.Is(err, rest.Unreachable) { // The forge is down, so one try shows as much as a search's hundred.
		t.spareAt.Store(int64(r.db.Now().Add(r.cfg.Backoff().Probe())))
	}
	if err != nil {
		return forge.Diff{}, err
	}
	diff, err := api.Diff(ctx, repo, forge.Thread{Number: r.pull.Number, HeadSHA: r.pull.HeadSHA, BaseBranch: r.pull.BaseBranch, UpdatedAt: r.pull.UpdatedAt})
	if err == nil {
		t.spareAt.Store(int64(r.db.Now().Add(diff.QuotaWait)))
	}
	return diff, err
}

// wait says until when a read is put off: in any case, and unless something comes to wait for it.
type wait struct{ dueAt, spareAt model.Time }

func (w wait) until() model.Time { return max(w.dueAt, w.spareAt) }

func (w wait) sooner(other wait) wait {
	if w.until() == 0 {
		return other
	}
	return wait{dueAt: min(w.dueAt, other.dueAt), spareAt: min(w.until(), other.until())}
}

func (r *read) waitFor(t token) wait {
	if r.row.FirstEventID != 0 || r.row.IsNews || r.row.IsHurried {
		return wait{dueAt: t.resumption()}
	}
	return wait{dueAt: t.resumption(), spareAt: model.Time(t.spareAt.Load())}
}

// pause keeps a token from being sent until its rate limit has ended. The sync shares the connection's.
func (r *read) pause(ctx context.Context, t token, lasts time.Duration) error {
	until := r.db.Now().Add(lasts)
	t.resumesAt.Store(int64(until))
	if t.own != 0 {
		return nil
	}
	return r.db.Write(ctx, func(tx *db.Tx) error {
		return model.Wrap(tx.PauseSync(ctx, int64(until), r.connection.ID), "pause the sync of connection %d", r.connection.ID)
	})
}
