package connection

import (
	"fmt"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

func (w surveyWriter) storeRepo(surveyed forge.Surveyed, readAt, newsAt model.Time) error {
	repo, err := w.resolveRepo(surveyed, readAt)
	if err != nil {
		return err
	}
	if err := w.tx.AddSyncedRepo(w.ctx, repo, newsAt); err != nil {
		return fmt.Errorf("mark %s as synced: %w", surveyed.FullName, err)
	}
	if err := w.tx.MarkRepoFound(w.ctx, repo); err != nil {
		return fmt.Errorf("record that %s exists: %w", surveyed.FullName, err)
	}
	if surveyed.HasReaders {
		if err := w.storeGrants(repo, surveyed.Readers); err != nil {
			return err
		}
	}
	if surveyed.HasWatchers {
		return w.storeWatchers(repo, surveyed.Watchers)
	}
	return nil
}

func (w surveyWriter) resolveRepo(surveyed forge.Surveyed, readAt model.Time) (model.RepoID, error) {
	if surveyed.HasDescription {
		return w.storeDescription(surveyed.Repo, readAt)
	}
	stored, err := w.tx.RepoOnForge(w.ctx, w.connection.ID, surveyed.ID)
	if db.Missing(err) || stored.IsPersonal {
		// The API did not describe it and the team does not have it yet, so the only description is the
		// one from the deferred webhook.
		return w.storeDescription(surveyed.Repo, 0)
	}
	if err != nil {
		return 0, fmt.Errorf("read repository %s: %w", surveyed.FullName, err)
	}
	return stored.ID, nil
}

func (w surveyWriter) storeDescription(described forge.Repo, readAt model.Time) (model.RepoID, error) {
	if described.UpdatedAt > w.tx.Now { // a date in the future says nothing
		described.UpdatedAt = 0
	}
	// Use a copy: a resolver that finds a repository's name outdated treats the names that it is
	// given afterwards as outdated too, and the survey's names for the readers are not.
	resolver := w.Resolver
	if err := resolver.Restrict(forge.Change{Repo: described}); err != nil {
		return 0, err
	}
	repo, err := resolver.Repo(described, readAt)
	if err != nil {
		return 0, err
	}
	return repo.ID, nil
}

// closeRepo makes private a repository that the forge says does not exist, removes all its readers,
// and takes it out of Reviews. It is not deleted at once, since it may only be hidden from the token.
// The result is since when it has been gone, or zero if Belfry does not have it.
func (w surveyWriter) closeRepo(gone forge.Repo) (model.Time, error) {
	repo, err := db.OrZero(w.tx.CloseRepo(w.ctx, w.connection.ID, gone.ID))
	if err != nil || repo == 0 {
		return 0, model.Wrap(err, "close repository %s", gone.FullName)
	}
	goneAt, err := w.tx.MarkRepoGone(w.ctx, repo, w.tx.Now)
	if err != nil {
		return 0, fmt.Errorf("record that %s is gone: %w", gone.FullName, err)
	}
	return goneAt, w.storeGrants(repo, nil)
}

func (w surveyWriter) storeWatchers(repo model.RepoID, listed []forge.Person) error {
	watchers, err := w.tx.SyncedWatchers(w.ctx, repo)
	if err != nil {
		return fmt.Errorf("list the watchers of repository %d: %w", repo, err)
	}
	return w.storeList(watchers, listed,
		func(p model.PersonID) error {
			return model.Wrap(w.tx.AddForgeWatch(w.ctx, repo, p), "add person %d to the watchers of repository %d", p, repo)
		},
		func(p model.PersonID) error {
			return model.Wrap(w.tx.DeleteForgeWatch(w.ctx, repo, p), "remove person %d from the watchers of repository %d", p, repo)
		})
}

func (w surveyWriter) storeGrants(repo model.RepoID, readers []forge.Reader) error {
	ids, err := w.personIDs(model.Map(readers, func(r forge.Reader) forge.Person { return r.Person }))
	if err != nil {
		return err
	}
	stored, err := w.tx.SyncedGrants(w.ctx, repo)
	if err != nil {
		return fmt.Errorf("list the readers of repository %d: %w", repo, err)
	}
	unlisted := make(map[model.PersonID]db.Grant, len(stored))
	for _, grant := range stored {
		unlisted[grant.PersonID] = grant
	}
	for i, reader := range readers {
		grant := db.Grant{RepoID: repo, PersonID: ids[i], Permission: model.Read, Kinds: reader.Kinds, HasConfidential: reader.IsTrusted}
		if reader.IsAdmin {
			grant.Permission = model.Admin
		}
		if ids[i] != 0 && unlisted[ids[i]] != grant {
			if err := w.tx.SetGrant(w.ctx, db.SetGrantParams{RepoID: repo, PersonID: grant.PersonID, Permission: grant.Permission, Kinds: grant.Kinds, HasConfidential: grant.HasConfidential}); err != nil {
				return fmt.Errorf("give person %d access to repository %d: %w", ids[i], repo, err)
			}
		}
		delete(unlisted, ids[i])
	}
	for person := range unlisted {
		if err := w.tx.DeleteGrant(w.ctx, repo, person); err != nil {
			return fmt.Errorf("revoke the access of person %d to repository %d: %w", person, repo, err)
		}
	}
	return nil
}
