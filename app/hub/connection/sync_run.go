package connection

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/db"
)

// syncRun is one reading of a forge: of everything, or narrowly of the
// repositories that something waits for. Its methods are in the sync_ files.
type syncRun struct {
	ctx        context.Context
	forges     *Forges
	connection model.Connection
	api        forge.API
	isFull     bool

	beganAt      model.Time
	lastSyncedAt model.Time
	// waiting was deferred before the reading began, so the reading is new enough for it.
	waiting []db.DeferredChange
	token   forge.Token
	survey  forge.Survey
}

// lockSync keeps two readings of one forge apart, so that the older is never stored last.
func (f *Forges) lockSync(ctx context.Context, connection model.ConnectionID) (unlock func(), err error) {
	stored, _ := f.syncLocks.LoadOrStore(connection, make(chan struct{}, 1))
	lock := stored.(chan struct{})
	select {
	case lock <- struct{}{}:
		return func() { <-lock }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// SyncNow reads a forge whole and returns when that is done.
func (f *Forges) SyncNow(ctx context.Context, connection model.Connection) error {
	if !connection.HasToken {
		return model.Invalid("sync", "needs an API token, and the connection has none")
	}
	if err := f.db.Write(ctx, func(tx *db.Tx) error { return wantSync(ctx, tx, connection.ID) }); err != nil {
		return err
	}
	// Whether this call or the lane does the reading, one that began after the wish has ended when this returns.
	if err := f.SyncIfDue(ctx, connection.ID); err != nil {
		return err
	}
	state, err := f.SyncState(ctx, connection.ID)
	if err == nil && state.Error != "" {
		return model.Invalid("sync", "failed, and took nobody's access: %s", state.Error)
	}
	return err
}

// SyncIfDue does what is due on a connection. A forge's failure is recorded and is no error.
func (f *Forges) SyncIfDue(ctx context.Context, connection model.ConnectionID) error {
	unlock, err := f.lockSync(ctx, connection)
	if err != nil {
		return err
	}
	defer unlock()
	// What waits goes first, and the catch-up may leave more waiting.
	for _, isFull := range []bool{false, true, false} {
		s := syncRun{ctx: ctx, forges: f, isFull: isFull}
		if err := f.db.Write(ctx, func(tx *db.Tx) error { return s.claim(tx, connection) }); err != nil {
			return err
		}
		if s.api == nil {
			continue
		}
		if err := s.finish(s.read()); err != nil {
			return err
		}
	}
	return nil
}

// claim moves the due time on, so that a wish made during the reading is not lost. It leaves api nil if nothing is due.
func (s *syncRun) claim(tx *db.Tx, connection model.ConnectionID) error {
	var isDue bool
	err := changeSync(s.ctx, tx, connection, func(row *db.Sync) {
		s.lastSyncedAt = cmp.Or(row.SyncedAt, tx.Now)
		switch {
		case row.UnlimitedAt > tx.Now:
		case s.isFull && row.FullSyncAt <= tx.Now:
			isDue, row.FullSyncAt, row.PartialSyncAt = true, tx.Now.Add(syncEvery), 0
		case !s.isFull && row.PartialSyncAt != 0 && row.PartialSyncAt <= tx.Now:
			isDue, row.PartialSyncAt = true, 0
		}
	})
	if err != nil || !isDue {
		return err
	}
	row, err := tx.ConnectionByID(s.ctx, connection)
	if err != nil {
		return err
	}
	s.connection, s.beganAt = row.Model(), tx.Now
	if s.waiting, err = tx.DeferredChanges(s.ctx, connection); err != nil {
		return err
	}
	s.api, err = s.forges.forgeAPI(row, "sync")
	return err
}

func (s *syncRun) read() error {
	if err := s.takeSurvey(); err != nil {
		return err
	}
	if err := s.forges.db.Write(s.ctx, s.storeSurvey); err != nil {
		return err
	}
	if err := s.releaseWaiting(); err != nil {
		return err
	}
	if err := s.catchUp(); err != nil || !s.isFull {
		return err
	}
	return s.checkHooks()
}

func (s *syncRun) takeSurvey() error {
	// Not every kind of token may ask about itself. Then what it reads must prove it.
	var unproven error
	if s.token, unproven = s.api.Token(s.ctx); unproven != nil && !rest.Is(unproven, rest.Forbidden, rest.Missing) {
		return unproven
	}
	s.token.Now = cmp.Or(s.token.Now, s.beganAt)
	scope, err := s.scope()
	if err != nil {
		return err
	}
	s.survey, err = forge.TakeSurvey(s.ctx, s.api, scope)
	if err != nil || unproven == nil || len(s.survey.Repos)+len(s.survey.Orgs) > 0 {
		return err
	}
	// A wrong address denies having anything, and must not close every repository.
	if len(scope.Repos) > 0 {
		return unproven
	}
	s.survey.Gaps = append(s.survey.Gaps, s.connection.URL+": "+unproven.Error())
	return nil
}

func (s *syncRun) scope() (forge.Scope, error) {
	scope := forge.Scope{IsFull: s.isFull}
	for _, row := range s.waiting {
		changes, err := changesOf(row)
		if err != nil {
			return scope, err
		}
		repo := changes[0].Repo
		scope.Repos = append(scope.Repos, repo)
		_, err = s.forges.db.SyncedRepo(s.ctx, s.connection.ID, repo.ID)
		if db.Missing(err) || slices.ContainsFunc(changes, concernsTeams) {
			scope.Orgs = append(scope.Orgs, repo.Owner())
		} else if err != nil {
			return scope, err
		}
	}
	repos, err := s.forges.db.ReposToSync(s.ctx, s.connection.ID)
	for _, repo := range repos {
		if s.isFull || repo.IsBehind {
			scope.Repos = append(scope.Repos, forge.Repo{ID: repo.ForgeID, FullName: repo.FullName})
		}
	}
	if err != nil || !s.isFull {
		return scope, err
	}
	orgs, err := s.forges.forgeOrgs(s.ctx, s.connection.ID)
	scope.Orgs = append(scope.Orgs, model.Map(orgs, func(org model.ForgeOrg) string { return org.Name })...)
	if err != nil || len(scope.Orgs) > 0 {
		return scope, err
	}
	if scope.Orgs, err = s.api.OwnOrgs(s.ctx); rest.Is(err, rest.Forbidden, rest.Missing) {
		err = nil // The first webhook, or the administrator, will name one.
	}
	return scope, err
}

// isForgesFault tells an error of the forge from one of Belfry's own.
func isForgesFault(err error) bool {
	_, ok := errors.AsType[*rest.Error](err)
	return ok
}
