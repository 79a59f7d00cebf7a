package connection

import (
	"context"
	"errors"
	"fmt"
	"math"

	"belfry/app/model"
	"belfry/db"
)

// RemoveForgeToken returns a connection to the access rules that apply without a token. The
// lists that its syncs stored are deleted too, since nothing would keep them up to date.
func (f *Forges) RemoveForgeToken(ctx context.Context, connection model.Connection) error {
	if connection.HasApp {
		return errUsesApp
	}
	err := f.db.Write(ctx, func(tx *db.Tx) error {
		if err := tx.SetForgeToken(ctx, nil, connection.ID); err != nil {
			return fmt.Errorf("remove the API token of %s: %w", connection.Name, err)
		}
		// The connection's lane finishes the work if this request is cut short.
		return changeSync(ctx, tx, connection.ID, func(s *db.Sync) { s.FullSyncAt, s.SurveyAt, s.UnlimitedAt = tx.Now, tx.Now, 0 })
	})
	if err != nil {
		return err
	}
	return f.RunFullSync(ctx, connection.ID)
}

// forgetIfTokenless deletes what the syncs have stored, in slices, if the connection has a sync state and no token.
// It stops if the connection gets a token again, whose first sync then corrects whatever is left.
func (f *Forges) forgetIfTokenless(ctx context.Context, id model.ConnectionID) error {
	if isDue, err := mustForget(ctx, f.db.Queries, id); err != nil || !isDue {
		return err
	}
	return f.locksOf(id).partialSync.hold(ctx, func() error {
		err := f.db.WriteUntilDone(ctx, func(tx *db.Tx) (bool, error) { return f.forgetSlice(ctx, tx, id) })
		return model.Wrap(err, "forget the syncs of connection %d", id)
	})
}

func mustForget(ctx context.Context, q *db.Queries, id model.ConnectionID) (bool, error) {
	state, stateErr := db.OrZero(q.SyncOf(ctx, id))
	row, rowErr := db.OrZero(q.ConnectionByID(ctx, id))
	return state.ConnectionID != 0 && !row.Model().HasToken, model.Wrap(errors.Join(stateErr, rowErr), "check whether connection %d has a token", id)
}

func (f *Forges) forgetSlice(ctx context.Context, tx *db.Tx, id model.ConnectionID) (hasMore bool, err error) {
	if isDue, err := mustForget(ctx, tx.Queries, id); err != nil || !isDue {
		return false, err
	}
	for _, forget := range []func(context.Context, model.ConnectionID) error{
		tx.ForgetSyncedRepos, tx.ForgetSyncedOrgs, tx.ForgetSyncedTeams, tx.ForgetTeamDoubts, tx.ForgetOrgAdmins,
		tx.ForgetForgeHooks, tx.ForgetGoneRepos, tx.ForgetSteps, tx.ForgetGaps,
	} {
		if err := forget(ctx, id); err != nil {
			return false, fmt.Errorf("delete the sync's records of connection %d: %w", id, err)
		}
	}
	for _, forget := range []func(context.Context, model.ConnectionID, int64) (int64, error){
		tx.ForgetForgeWatches, tx.ForgetTeamMembers, tx.ForgetOrgMembers, tx.ForgetGrants, tx.ForgetTeamGrants, tx.ForgetMemberGrants,
		tx.ForgetDoubts, tx.ForgetAnswers,
	} {
		if deleted, err := forget(ctx, id, pruneSlice); err != nil || deleted == pruneSlice {
			return true, model.Wrap(err, "delete the synced lists of connection %d", id)
		}
	}
	row, err := db.OrZero(tx.ConnectionByID(ctx, id))
	if err != nil {
		return false, fmt.Errorf("read connection %d: %w", id, err)
	}
	deferred, err := db.OrZero(tx.NextDeferredChange(ctx, id, 0, math.MaxInt64, math.MaxInt64))
	if err != nil {
		return false, fmt.Errorf("read the next deferred change of %s: %w", row.Name, err)
	}
	if deferred.ID != 0 {
		return true, f.release(ctx, tx, row.Model(), deferred)
	}
	err = errors.Join(tx.DeleteSyncNotices(ctx, syncTopic(row.Model(), "%")), tx.DeleteSync(ctx, id))
	return false, model.Wrap(err, "delete the sync state of %s", row.Name)
}
