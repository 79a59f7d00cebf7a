package connection

import (
	"context"
	"errors"
	"fmt"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// restrictAccess applies at once, and without a request, whatever a webhook takes away from the stored access.
func (f *Forges) restrictAccess(ctx context.Context, tx *db.Tx, connection model.ConnectionID, delivery forge.Delivery) error {
	if delivery.Removal.Kind != 0 {
		f.syncerOf(connection).readings.noteRemoval(delivery.Removal)
		if err := takeAccess(ctx, tx, connection, delivery.Removal); err != nil {
			return err
		}
	}
	if len(delivery.Changes) == 0 {
		return nil
	}
	if repo := delivery.Changes[0].Repo; repo.IsPrivate && repo.MemberAccess != forge.OpenToMembers {
		return closeToMembers(ctx, tx, connection, repo)
	}
	return nil
}

// closeToMembers is for a repository that may have been internal, and is private now.
func closeToMembers(ctx context.Context, tx *db.Tx, connection model.ConnectionID, described forge.Repo) error {
	repo, err := db.OrZero(tx.CloseToMembers(ctx, connection, described.ID))
	if err == nil && repo != 0 {
		err = tx.UnreadRepo(ctx, repo)
	}
	return model.Wrap(err, "close %s to members", described.FullName)
}

// rereadAccess has the next full sync begin with a repository's access, even if it is idle.
func rereadAccess(ctx context.Context, tx *db.Tx, connection model.ConnectionID, forgeID int64) error {
	repo, err := db.OrZero(tx.RepoOnForge(ctx, connection, forgeID))
	if err == nil {
		err = tx.AddAccessStep(ctx, int64(model.RereadAccess), repo.ID)
	}
	return model.Wrap(err, "request the access of forge repository %d", forgeID)
}

// revokeAll closes a repository to all but administrators, and has its events wait until its access is read again.
func revokeAll(ctx context.Context, tx *db.Tx, repo model.RepoID) error {
	err := errors.Join(
		tx.DeleteGrantsOfRepo(ctx, repo), tx.DeleteTeamGrantsOfRepo(ctx, repo), tx.DeleteMemberGrant(ctx, repo), tx.ClearDoubts(ctx, repo), tx.UnreadRepo(ctx, repo),
	)
	return model.Wrap(err, "revoke all access to repository %d", repo)
}

// remover applies a removal. What Belfry does not have is left zero.
type remover struct {
	ctx        context.Context
	tx         *db.Tx
	connection model.ConnectionID
	org        model.OrgID
	team       db.ForgeTeamRow
	repo       model.RepoID
}

// takeAccess ends the grants that a removal ends. Those that it may have ended are closed too, and put in doubt.
func takeAccess(ctx context.Context, tx *db.Tx, connection model.ConnectionID, removal forge.Removal) error {
	person, personErr := db.OrZero(tx.PersonOnForge(ctx, connection, removal.PersonID))
	org, orgErr := db.OrZero(tx.OrgOnForge(ctx, connection, removal.OrgID))
	team, teamErr := db.OrZero(tx.ForgeTeam(ctx, connection, removal.TeamID))
	repo, repoErr := db.OrZero(tx.RepoOnForge(ctx, connection, removal.RepoID))
	if err := errors.Join(personErr, orgErr, teamErr, repoErr); err != nil {
		return fmt.Errorf("read what a removal names: %w", err)
	}
	if removal.OrgID == 0 { // An organization that is known by name alone has that id too.
		org = db.Org{}
	}
	if removal.PersonID != 0 && person.ID == 0 || removal.RepoID != 0 && repo.ID == 0 {
		return nil
	}
	r := remover{ctx: ctx, tx: tx, connection: connection, org: org.ID, team: team, repo: repo.ID}
	return model.Wrap(r.apply(removal.Kind, person), "take away the access that a webhook has ended")
}

func (r remover) apply(kind forge.RemovalKind, person db.Person) error {
	ctx, tx := r.ctx, r.tx
	switch kind {
	case forge.LeftOrg:
		return errors.Join(r.leaveOrg(person), tx.RevokeGrantsIn(ctx, person.ID, r.org), tx.ClearDoubtsIn(ctx, person.ID, r.org))
	case forge.LeftTeam:
		return r.leaveTeam(person)
	case forge.LeftGroup: // A group may have been invited to any project.
		return errors.Join(r.leaveOrg(person), tx.RemoveTeamMember(ctx, r.team.Team.ID, person.ID), r.doubtUnexplained(person, 0))
	case forge.LeftRepo:
		return errors.Join(r.doubtUnexplained(person, 0), tx.DeleteGrant(ctx, r.repo, person.ID))
	case forge.TeamLeftRepo:
		return errors.Join(r.forEachMember(r.loseTeamsGrants), tx.DeleteTeamGrant(ctx, r.repo, r.team.Team.ID))
	case forge.TeamDeleted:
		return errors.Join(r.forEachMember(r.leaveTeam), tx.DeleteGrantsOfTeam(ctx, r.team.Team.ID))
	case forge.RepoMoved:
		return revokeAll(ctx, tx, r.repo)
	default:
		return nil
	}
}

func (r remover) leaveOrg(person db.Person) error {
	return errors.Join(r.tx.DeleteOrgMember(r.ctx, r.org, person.ID), r.tx.DeleteOrgAdmin(r.ctx, r.org, person.ID), r.tx.LeaveTeamsIn(r.ctx, person.ID, r.org))
}

// maxTeamDepth ends a chain of parents that goes in a circle.
const maxTeamDepth = 20

// leaveTeam also takes the person out of the team's parents, though they may be in those for another reason.
func (r remover) leaveTeam(person db.Person) error {
	team := r.team
	if err := r.loseTeamsGrants(person); err != nil {
		return err
	}
	for depth := 0; team.Team.ID != 0 && depth < maxTeamDepth; depth++ {
		err := r.tx.RemoveTeamMember(r.ctx, team.Team.ID, person.ID)
		if depth > 0 && person.UserID != 0 {
			err = errors.Join(err, r.tx.AddTeamDoubt(r.ctx, team.Team.ID, person.ID))
		}
		if err != nil || team.Parent == 0 {
			return err
		}
		if team, err = db.OrZero(r.tx.ForgeTeam(r.ctx, r.connection, team.Parent)); err != nil {
			return fmt.Errorf("read a parent team: %w", err)
		}
	}
	return nil
}

// loseTeamsGrants takes away what the person's own grants may owe to the team.
func (r remover) loseTeamsGrants(person db.Person) error {
	return errors.Join(r.tx.DemoteDirectGrants(r.ctx, person.ID, r.team.Team.ID, r.repo), r.doubtUnexplained(person, r.org))
}

func (r remover) forEachMember(remove func(db.Person) error) error {
	members, err := r.tx.TeamRoster(r.ctx, r.team.Team.ID)
	for _, member := range members {
		if err := remove(member); err != nil {
			return err
		}
	}
	return model.Wrap(err, "list the members of team %d", r.team.Team.ID)
}

// doubtUnexplained closes the person's grants for which the forge gave no reason: in the removal's
// repository if it has one, else in the organization if one is given, else everywhere.
func (r remover) doubtUnexplained(person db.Person, org model.OrgID) error {
	grants, err := r.tx.UnexplainedGrants(r.ctx, person.ID)
	for _, grant := range grants {
		if r.repo != 0 && grant.RepoID != r.repo || org != 0 && grant.OrgID != org {
			continue
		}
		err := r.tx.DeleteGrant(r.ctx, grant.RepoID, person.ID)
		if person.UserID != 0 { // Without an account they miss nothing meanwhile.
			err = errors.Join(err, r.tx.AddDoubt(r.ctx, grant.RepoID, person.ID), r.tx.AddAccessStep(r.ctx, int64(model.RereadAccess), grant.RepoID))
		}
		if err != nil {
			return err
		}
	}
	return model.Wrap(err, "list the grants of person %d", person.ID)
}
