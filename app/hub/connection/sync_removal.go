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
// A removal counts even if its payload has come before: it has no date, so a second removal of one person reads the same.
func (f *Forges) restrictAccess(ctx context.Context, tx *db.Tx, connection model.ConnectionID, delivery forge.Delivery, isNewPayload bool) error {
	readings := &f.locksOf(connection).readings
	if delivery.Removal.Kind != 0 {
		readings.noteRemoval(delivery.Removal)
		if err := takeAccess(ctx, tx, connection, delivery.Removal); err != nil {
			return err
		}
	}
	if !isNewPayload || len(delivery.Changes) == 0 {
		return nil
	}
	repo := delivery.Changes[0].Repo
	if !repo.IsPrivate || repo.MemberAccess == forge.OpenToMembers {
		return nil
	}
	wasOpen, err := closeToMembers(ctx, tx, connection, repo.ID)
	if wasOpen {
		readings.noteRemoval(forge.Removal{Kind: forge.ClosedToMembers, RepoID: repo.ID})
	}
	return err
}

// closeToMembers is for a repository that may have been internal, and is private now.
func closeToMembers(ctx context.Context, tx *db.Tx, connection model.ConnectionID, forgeID int64) (wasOpen bool, err error) {
	repo, err := db.OrZero(tx.CloseToMembers(ctx, connection, forgeID))
	if err == nil && repo != 0 {
		err = tx.UnreadRepo(ctx, repo)
	}
	return repo != 0, model.Wrap(err, "close forge repository %d to members", forgeID)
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
	// people are the one who is removed, or else the members of the team.
	people []db.Person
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
	if removal.PersonID != 0 && person.ID == 0 || removal.RepoID != 0 && repo.ID == 0 || removal.Kind == forge.LeftOrg && org.ID == 0 {
		return nil
	}
	r := remover{ctx: ctx, tx: tx, connection: connection, org: org.ID, team: team, repo: repo.ID, people: []db.Person{person}}
	if removal.Kind == forge.TeamLeftRepo || removal.Kind == forge.TeamDeleted {
		var err error
		if r.people, err = tx.TeamRoster(ctx, team.Team.ID); err != nil {
			return fmt.Errorf("list the members of team %d: %w", team.Team.ID, err)
		}
	}
	return model.Wrap(r.apply(removal, person.ID), "take away the access that a webhook has ended")
}

func (r remover) apply(removal forge.Removal, person model.PersonID) error {
	ctx, tx := r.ctx, r.tx
	switch removal.Kind {
	case forge.LeftOrg: // They may stay as an outside collaborator.
		return errors.Join(r.leaveOrg(person), r.doubt(db.Doubted{Org: r.org, IncludesDirect: true}))
	case forge.LeftTeam:
		return r.leaveTeam(true)
	case forge.LeftGroup: // A group may have been invited to any project.
		return errors.Join(r.leaveOrg(person), tx.RemoveTeamMember(ctx, r.team.Team.ID, person), r.doubt(db.Doubted{}))
	case forge.LeftRepo:
		return errors.Join(r.doubt(db.Doubted{Repo: r.repo}), tx.DeleteGrant(ctx, r.repo, person))
	case forge.TeamLeftRepo:
		return errors.Join(r.loseTeamsGrants(), tx.DeleteTeamGrant(ctx, r.repo, r.team.Team.ID))
	case forge.TeamDeleted:
		return errors.Join(r.leaveTeam(false), tx.DeleteGrantsOfTeam(ctx, r.team.Team.ID))
	case forge.RepoMoved:
		return revokeAll(ctx, tx, r.repo)
	case forge.ClosedToMembers:
		_, err := closeToMembers(ctx, tx, r.connection, removal.RepoID)
		return err
	default:
		return nil
	}
}

func (r remover) leaveOrg(person model.PersonID) error {
	return errors.Join(r.tx.DeleteOrgMember(r.ctx, r.org, person), r.tx.DeleteOrgAdmin(r.ctx, r.org, person), r.tx.LeaveTeamsIn(r.ctx, person, r.org))
}

// maxTeamDepth ends a chain of parents that goes in a circle.
const maxTeamDepth = 20

// leaveTeam also takes the people out of the team's parents. They may be in those
// for another reason, and in the team itself through a child, if the team lives on.
func (r remover) leaveTeam(livesOn bool) error {
	err := r.loseTeamsGrants()
	team := r.team
	for depth := 0; err == nil && team.Team.ID != 0 && depth < maxTeamDepth; depth++ {
		for _, person := range r.people {
			isInDoubt := depth > 0
			if depth == 0 && livesOn {
				isInDoubt, err = r.tx.IsInChildTeam(r.ctx, person.ID, team.Team.OrgID, team.Team.ForgeID)
			}
			if err == nil && isInDoubt && person.UserID != 0 {
				err = r.tx.AddTeamDoubt(r.ctx, team.Team.ID, person.ID)
			}
			if err := errors.Join(err, r.tx.RemoveTeamMember(r.ctx, team.Team.ID, person.ID)); err != nil {
				return fmt.Errorf("remove person %d from team %d: %w", person.ID, team.Team.ID, err)
			}
		}
		if team.Parent == 0 {
			return nil
		}
		team, err = db.OrZero(r.tx.ForgeTeam(r.ctx, r.connection, team.Parent))
	}
	return model.Wrap(err, "leave team %d", r.team.Team.ID)
}

// loseTeamsGrants takes away what the people's own grants may owe to the team.
func (r remover) loseTeamsGrants() error {
	for _, person := range r.people {
		if err := r.tx.DemoteDirectGrants(r.ctx, person.ID, r.team.Team.ID, r.repo); err != nil {
			return fmt.Errorf("lower the permissions of person %d: %w", person.ID, err)
		}
	}
	return r.doubt(db.Doubted{Org: r.org, Repo: r.repo})
}

func (r remover) doubt(grants db.Doubted) error {
	grants.People = model.Map(r.people, func(p db.Person) model.PersonID { return p.ID })
	return model.Wrap(r.tx.DoubtGrants(r.ctx, grants), "put grants in doubt")
}
