package connection

import (
	"fmt"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

func (w accessWriter) storeTeamGrants(tx *db.Tx, listed []forge.TeamGrant) error {
	stored, err := tx.TeamGrants(w.ctx, w.repo.id)
	if err != nil {
		return fmt.Errorf("list the teams of %s: %w", w.repo.FullName, err)
	}
	unlisted := make(map[model.TeamID]db.TeamGrant, len(stored))
	for _, grant := range stored {
		unlisted[grant.TeamID] = grant
	}
	for _, described := range listed {
		// The members of a team that its organization does not list are asked about one by one.
		team, err := db.OrZero(tx.ForgeTeam(w.ctx, w.connection.ID, described.ID))
		if err != nil {
			return fmt.Errorf("read forge team %d: %w", described.ID, err)
		}
		if team.Team.ID == 0 || described.Kinds == 0 {
			continue
		}
		grant := db.TeamGrant{RepoID: w.repo.id, TeamID: team.Team.ID, Permission: described.Permission(), Kinds: described.Kinds}
		if unlisted[grant.TeamID] != grant {
			if err := tx.SetTeamGrant(w.ctx, grant.RepoID, grant.TeamID, grant.Permission, grant.Kinds); err != nil {
				return fmt.Errorf("give team %d access to %s: %w", grant.TeamID, w.repo.FullName, err)
			}
		}
		delete(unlisted, grant.TeamID)
	}
	for team := range unlisted {
		if err := tx.DeleteTeamGrant(w.ctx, w.repo.id, team); err != nil {
			return fmt.Errorf("revoke the access of team %d to %s: %w", team, w.repo.FullName, err)
		}
	}
	return nil
}

func (w accessWriter) grantOf(reader forge.Reader) db.Grant {
	return db.Grant{RepoID: w.repo.id, PersonID: w.people[reader.Person], Permission: reader.Permission(), Kinds: reader.Kinds, HasConfidential: reader.IsTrusted}
}

// storeGrants stores the direct grants, and those of the other readers that no shared grant explains.
// If the list is not complete, it keeps the earlier grants of that kind, so that the forge can be asked about them.
func (w accessWriter) storeGrants(tx *db.Tx, access forge.Access) error {
	isRedundant, err := w.redundancyCheck(tx)
	if err != nil {
		return err
	}
	wanted := map[model.PersonID]db.Grant{}
	for _, reader := range access.Others {
		wanted[w.people[reader.Person]] = w.grantOf(reader)
	}
	for _, reader := range access.Direct {
		grant := w.grantOf(reader)
		grant.IsDirect = true
		wanted[grant.PersonID] = grant
	}
	delete(wanted, 0)
	stored, err := tx.SyncedGrants(w.ctx, w.repo.id)
	if err != nil {
		return fmt.Errorf("list the readers of %s: %w", w.repo.FullName, err)
	}
	before := make(map[model.PersonID]db.Grant, len(stored))
	for _, grant := range stored {
		before[grant.PersonID] = grant
		if _, isWanted := wanted[grant.PersonID]; !isWanted && !grant.IsDirect && !w.repo.isComplete {
			wanted[grant.PersonID] = grant
		}
	}
	for person, grant := range wanted {
		if skip, err := isRedundant(grant); err != nil {
			return err
		} else if skip {
			continue
		}
		if before[person] != grant {
			if err := w.setGrant(tx, grant); err != nil {
				return err
			}
		}
		delete(before, person)
	}
	for person := range before {
		if err := w.deleteGrant(tx, person); err != nil {
			return err
		}
	}
	return nil
}

// redundancyCheck gives a function that tells whether a grant adds nothing to what its person has as a member or through a team.
func (w accessWriter) redundancyCheck(tx *db.Tx) (func(db.Grant) (bool, error), error) {
	hasShared, err := tx.HasSharedGrants(w.ctx, w.repo.id)
	return func(grant db.Grant) (bool, error) {
		if grant.IsDirect || !hasShared {
			return false, nil
		}
		isRedundant, err := tx.HasSharedRights(w.ctx, grant.RepoID, grant.PersonID, grant.Permission, int64(grant.Kinds))
		return isRedundant, model.Wrap(err, "read the rights of person %d in %s", grant.PersonID, w.repo.FullName)
	}, model.Wrap(err, "look for shared grants of %s", w.repo.FullName)
}

// storeAnswer stores what the forge has said about one person who has no direct grant.
func (w accessWriter) storeAnswer(tx *db.Tx, asked forge.Person, reader forge.Reader) error {
	if reader.Kinds != 0 {
		return w.setGrant(tx, w.grantOf(reader))
	}
	person, err := db.OrZero(tx.PersonOnForge(w.ctx, w.connection.ID, asked.ID))
	if err != nil {
		return fmt.Errorf("read forge account %d: %w", asked.ID, err)
	}
	return w.deleteGrant(tx, person.ID)
}

func (w accessWriter) setGrant(tx *db.Tx, grant db.Grant) error {
	return model.Wrap(tx.SetForgeGrant(w.ctx, db.SetForgeGrantParams(grant)), "give person %d access to %s", grant.PersonID, w.repo.FullName)
}

func (w accessWriter) deleteGrant(tx *db.Tx, person model.PersonID) error {
	return model.Wrap(tx.DeleteGrant(w.ctx, w.repo.id, person), "revoke the access of person %d to %s", person, w.repo.FullName)
}
