package connection

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/db"
)

// syncRun is one stretch of work with a forge's API, for a full sync or a partial one. The two
// run side by side, each in its own lane. Its methods are in the sync_ files.
type syncRun struct {
	ctx        context.Context // carries the budget
	forges     *Forges
	connection model.Connection
	api        forge.API
	budget     *rest.Budget
	answers    *answerStore
	readings   *readings
	// sealedToken tells when the connection has been given another token.
	sealedToken []byte

	beganAt      model.Time
	lastSyncedAt model.Time
	// These are by the forge's clock. In a repository that is new to Belfry, what happened since
	// newsAt is news, and anything earlier is history. The stored teams and members are as of listsAt.
	newsAt, listsAt model.Time

	token forge.Token
	// unproven is why the forge would not describe the token, for as long as nothing else has shown that it works.
	unproven error
	// people caches the ids of those who have been stored, since most are in many lists.
	people map[forge.Person]model.PersonID
	// listed holds the repositories that their organizations have listed in this run, by their ids.
	listed map[int64]forge.Repo
	// gaps say what the token was not allowed to read in the current step.
	gaps []string
}

// SyncNow runs a full sync. It returns when that is done, or has paused for the forge's rate limit.
func (f *Forges) SyncNow(ctx context.Context, connection model.Connection) error {
	if !connection.HasToken {
		return needsToken("sync")
	}
	err := f.db.Write(ctx, func(tx *db.Tx) error {
		return errors.Join(requestDeepSync(ctx, tx, connection.ID), requestPartialSync(ctx, tx, connection.ID))
	})
	if err != nil {
		return err
	}
	// The connection's lane may take up the request first, and then this call waits for its lock.
	// Either way, a sync that began after the request has ended or paused when SyncIfDue returns.
	if err := f.SyncIfDue(ctx, connection.ID); err != nil {
		return err
	}
	state, err := f.SyncState(ctx, connection.ID)
	if err != nil {
		return err
	}
	if state.Error != "" {
		return model.Invalid("sync", "the sync failed, and what it could not read stays as it was: %s", state.Error)
	}
	return nil
}

// SyncIfDue runs the syncs that are due on a connection. A failure of the forge is recorded in
// the sync state, and is not returned as an error.
func (f *Forges) SyncIfDue(ctx context.Context, connection model.ConnectionID) error {
	// A partial sync also follows the full one, whose catch-up may defer more changes.
	for _, run := range []func(context.Context, model.ConnectionID) error{f.RunPartialSync, f.RunFullSync, f.RunPartialSync} {
		if err := run(ctx, connection); err != nil {
			return err
		}
	}
	return nil
}

// newRun prepares a run. It gives nil if the connection has no token any more.
func (f *Forges) newRun(ctx context.Context, tx *db.Tx, state db.Sync) (*syncRun, error) {
	row, err := db.OrZero(tx.ConnectionByID(ctx, state.ConnectionID))
	if err != nil || !row.Model().HasToken {
		return nil, model.Wrap(err, "read connection %d", state.ConnectionID)
	}
	answers := &answerStore{db: f.db, connection: row.ID}
	s := &syncRun{
		forges: f, connection: row.Model(), sealedToken: row.Token, readings: &f.locksOf(row.ID).readings,
		budget: &rest.Budget{Answers: answers}, answers: answers,
		beganAt: tx.Now, lastSyncedAt: cmp.Or(state.SyncedAt, tx.Now), newsAt: state.ForgeAt,
		people: map[forge.Person]model.PersonID{}, listed: map[int64]forge.Repo{},
	}
	s.ctx = rest.WithBudget(ctx, s.budget)
	s.api, err = f.forgeAPI(row, "sync")
	return s, err
}

// checkToken asks the forge about the token and reads its clock, once in a run.
func (s *syncRun) checkToken() error {
	if s.token.Now != 0 {
		return nil
	}
	token, err := s.api.Token(s.ctx)
	// Some kinds of token may not ask about themselves. Such a token counts as working once something is found with it.
	if err != nil && !rest.Is(err, rest.Forbidden, rest.Missing) {
		return err
	}
	s.token, s.unproven = token, err
	s.token.Now = cmp.Or(token.Now, s.beganAt)
	s.listsAt = cmp.Or(s.listsAt, s.token.Now)
	if s.newsAt != 0 {
		return nil
	}
	return s.write(func(tx *db.Tx) error {
		return s.changeState(tx, func(row *db.Sync) {
			row.ForgeAt = cmp.Or(row.ForgeAt, s.token.Now)
			s.newsAt = row.ForgeAt
		})
	})
}

// isObsolete tells whether the connection has lost the token that this run uses, or has been deleted.
func (s *syncRun) isObsolete(q *db.Queries) (bool, error) {
	row, err := db.OrZero(q.ConnectionByID(context.WithoutCancel(s.ctx), s.connection.ID))
	return !bytes.Equal(row.Token, s.sealedToken), model.Wrap(err, "read connection %s", s.connection.Name)
}

func (s *syncRun) write(change func(*db.Tx) error) error { return s.forges.db.Write(s.ctx, change) }

func (s *syncRun) changeState(tx *db.Tx, change func(*db.Sync)) error {
	return changeSync(s.ctx, tx, s.connection.ID, change)
}

// noteGap records a refusal as a gap and returns nil, since a retry would be refused too. It returns any other error as it is.
func (s *syncRun) noteGap(subject string, err error) error {
	if !rest.Is(err, rest.Forbidden, rest.Missing) {
		return err
	}
	s.gaps = append(s.gaps, fmt.Sprintf("%s: %v", subject, err))
	return nil
}

// isForgesFault reports whether err is a failed call to the forge, and not an error of Belfry's own.
func isForgesFault(err error) bool {
	_, ok := errors.AsType[*rest.Error](err)
	return ok
}
