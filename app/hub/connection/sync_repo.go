package connection

import (
	"errors"
	"fmt"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/db"
)

// foundRepo is a repository as far as the forge has described it.
type foundRepo struct {
	forge.Repo
	id model.RepoID // zero until it is stored
	// If it is not described, Repo is what Belfry knew of it. It is gone if another repository has its name.
	isDescribed, isGone bool
	// isComplete is set once every reader has been listed, so that there is no need to ask about anyone.
	isComplete bool
	asked      []forge.Person
}

func (s *fullSync) takeRepoStep() error {
	row, err := db.OrZero(s.forges.db.RepoOnForge(s.ctx, s.connection.ID, s.step.ForgeID))
	if err != nil || row.ID == 0 || row.IsPersonal {
		return model.Wrap(err, "read forge repository %d", s.step.ForgeID)
	}
	repo, isRead, err := s.readStoredRepo(row)
	if err != nil && errors.Is(err, s.unproven) && !s.postponed[row.ForgeID] {
		s.postponed[row.ForgeID] = true // Another repository may yet show that the token works.
		return errLater
	}
	if err != nil || !isRead || s.step.Kind != model.TakeTurn && s.step.Kind != model.ContinueTurn {
		return err
	}
	return s.catchUp(&repo, s.step.IsDeep)
}

func (s *fullSync) readStoredRepo(row db.Repo) (repo foundRepo, isRead bool, err error) {
	reading := s.beginReading()
	defer reading.end()
	listed, isListed := s.listed[row.ForgeID]
	if repo = (foundRepo{Repo: listed, id: row.ID, isDescribed: true}); !isListed {
		if repo, err = s.findRepo(forge.Repo{ID: row.ForgeID, FullName: row.FullName}); err != nil {
			return repo, false, s.noteGap(row.FullName, err)
		}
		// Its organization may have been renamed, or be a new one.
		isNewOrg, err := db.Writing(s.ctx, s.forges.db, func(tx *db.Tx) (bool, error) {
			return s.addStep(tx, db.AddStepParams{Kind: model.ReadOrg, Org: repo.Owner()})
		})
		if err != nil {
			return repo, false, err
		}
		if isNewOrg {
			return repo, false, errLater
		}
	}
	isRead, err = reading.readAccess(&repo)
	return repo, isRead, err
}

// findRepo looks a known repository up by its id, since its name may belong to another by now.
func (s *syncRun) findRepo(known forge.Repo) (foundRepo, error) {
	repo, err := s.api.Repo(s.ctx, known.ID)
	if rest.Is(err, rest.Missing) { // GitHub's look-up by id is undocumented, so try the name too.
		repo, err = s.api.RepoNamed(s.ctx, known.FullName)
	}
	if err != nil {
		return foundRepo{Repo: known}, rest.UnlessMissing(err)
	}
	if s.unproven = nil; repo.ID != known.ID {
		return foundRepo{Repo: known, isGone: true}, nil
	}
	return foundRepo{Repo: repo, isDescribed: true}, nil
}

// storeRepo stores a repository's description, and what that gives the members of its organization.
func (s *syncRun) storeRepo(tx *db.Tx, found foundRepo) (model.RepoID, error) {
	repo, err := s.resolveRepo(tx, found)
	if err != nil {
		return 0, err
	}
	if err := errors.Join(tx.AddSyncedRepo(s.ctx, repo.ID, s.newsAt), tx.MarkRepoFound(s.ctx, repo.ID)); err != nil || !found.isDescribed {
		return repo.ID, model.Wrap(err, "record that %s exists", found.FullName)
	}
	org, err := db.OrZero(tx.SyncedOrgByID(s.ctx, repo.OrgID))
	if err != nil {
		return 0, fmt.Errorf("read the base permission in %s: %w", found.FullName, err)
	}
	grant := db.SetMemberGrantParams{RepoID: repo.ID, OrgID: repo.OrgID, Permission: org.Permission, Kinds: model.AccessKinds, IsBase: org.Permission > 0}
	if found.MemberAccess == forge.OpenToMembers {
		grant.Permission = max(grant.Permission, model.Read)
	}
	if grant.Permission == model.NoAccess || found.MemberAccess == forge.NoBaseAccess {
		return repo.ID, model.Wrap(tx.DeleteMemberGrant(s.ctx, repo.ID), "close %s to members", found.FullName)
	}
	return repo.ID, model.Wrap(tx.SetMemberGrant(s.ctx, grant), "open %s to members", found.FullName)
}

func (s *syncRun) resolveRepo(tx *db.Tx, found foundRepo) (model.Repo, error) {
	described, readAt := found.Repo, min(s.token.Now, s.beganAt) // the forge's clock may be ahead
	if !found.isDescribed {
		stored, err := db.OrZero(tx.RepoOnForge(s.ctx, s.connection.ID, found.ID))
		if err != nil || stored.ID != 0 && !stored.IsPersonal {
			return model.Repo(stored), model.Wrap(err, "read repository %s", found.FullName)
		}
		readAt = 0 // The only description is the one from a deferred webhook.
	}
	if described.UpdatedAt > tx.Now { // a date in the future says nothing
		described.UpdatedAt = 0
	}
	resolver := s.resolver(tx)
	if err := resolver.Restrict(forge.Change{Repo: described}); err != nil {
		return model.Repo{}, err
	}
	return resolver.Repo(described, readAt)
}

// closeRepo makes private a repository that the forge says does not exist, removes all its readers,
// and takes it out of Reviews. It is not deleted at once, since it may only be hidden from the token.
func (s *syncRun) closeRepo(gone forge.Repo) error {
	// The address may be wrong, and then every call is answered with "not found".
	if s.unproven != nil {
		return s.unproven
	}
	return s.write(func(tx *db.Tx) error {
		repo, err := db.OrZero(tx.CloseRepo(s.ctx, s.connection.ID, gone.ID))
		if err != nil || repo == 0 {
			return model.Wrap(err, "close repository %s", gone.FullName)
		}
		goneAt, err := tx.MarkRepoGone(s.ctx, repo, tx.Now)
		if err != nil {
			return fmt.Errorf("record that %s is gone: %w", gone.FullName, err)
		}
		if tx.Now.Sub(goneAt) < goneRepoWarning {
			s.gaps = append(s.gaps, gone.FullName+": it is deleted or hidden from the token, so only administrators can read it, and after 30 days Belfry deletes it")
		}
		return revokeAll(s.ctx, tx, repo)
	})
}
