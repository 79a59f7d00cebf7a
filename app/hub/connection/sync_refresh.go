package connection

import (
	"fmt"
	"strings"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// refresh reads what the changes need, and tells whether the forge has said all that it will about them.
func (s *partialSync) refresh(changes []forge.Change) (isAnswered bool, err error) {
	repo := changes[0].Repo
	n, err := needOf(s.ctx, s.forges.db.Queries, s.connection.ID, changes)
	if err != nil {
		return false, err
	}
	if n.needsAccess() || n.isSkipped {
		if v := s.visit(repo); v.err != nil || !v.isRead {
			return false, v.err
		}
	}
	teams, err := s.refreshTeams(changes)
	if err != nil {
		return false, err
	}
	if n, err = needOf(s.ctx, s.forges.db.Queries, s.connection.ID, changes); err != nil {
		return false, err
	}
	// Where readers are listed one by one, a team's new member is not among them yet.
	for _, team := range teams {
		hasStranger, err := s.forges.db.TeamHasUnknownReader(s.ctx, team, n.repo)
		if err == nil && hasStranger && repo.IsPrivate {
			err = s.visit(repo).err
		}
		if err != nil {
			return false, model.Wrap(err, "check that team %d may read %s", team, repo.FullName)
		}
	}
	if len(n.strangers) == 0 {
		return true, nil
	}
	v := s.visit(repo)
	if v.err != nil || !v.isRead {
		return false, v.err
	}
	err = s.askAbout(&v.foundRepo, n.strangers)
	return err == nil, err
}

// visit is the outcome of reading a repository's access.
type visit struct {
	foundRepo
	isRead bool
	err    error
}

// visit reads a repository's access, once in a run. It begins with the organization if that is new.
func (s *partialSync) visit(known forge.Repo) *visit {
	v, isVisited := s.repos[known.ID]
	if !isVisited {
		v = &visit{}
		v.isRead, v.err = s.readRepo(known, &v.foundRepo)
		s.repos[known.ID] = v
	}
	return v
}

func (s *partialSync) readRepo(known forge.Repo, found *foundRepo) (isRead bool, err error) {
	if err := s.checkToken(); err != nil {
		return false, err
	}
	reading := s.beginReading()
	defer reading.end()
	if *found, err = s.findRepo(known); err != nil {
		return false, s.noteGap(known.FullName, err)
	}
	org := strings.ToLower(found.Owner())
	if _, err := s.forges.db.SyncedOrg(s.ctx, s.connection.ID, org); db.Missing(err) && org != "" && !found.isGone && !s.readOrgs[org] {
		if _, _, err := s.readOrg(found.Owner()); err != nil {
			return false, err
		}
		s.readOrgs[org], s.listedTeams[org] = true, true
	}
	return reading.readAccess(found)
}

// refreshTeams reads the members of the teams that the changes name, once in a run.
func (s *partialSync) refreshTeams(changes []forge.Change) (refreshed []model.TeamID, err error) {
	var names []teamName
	for _, change := range changes {
		for _, team := range askedTeams(change) {
			names = append(names, teamName{id: team.ID, org: change.Repo.Owner()})
		}
		for _, mention := range mentionedTeams(change) {
			org, name, _ := strings.Cut(mention, "/")
			names = append(names, teamName{org: org, name: name})
		}
	}
	for _, name := range names {
		team, err := s.findTeam(name)
		if err == nil && team.Team.ID != 0 && !s.freshTeams[team.Team.ForgeID] {
			err = s.readTeam(team)
		}
		if err != nil {
			return nil, err
		}
		if team.Team.ID != 0 {
			s.freshTeams[team.Team.ForgeID], refreshed = true, append(refreshed, team.Team.ID)
		}
	}
	return refreshed, nil
}

// teamName is a team's id on the forge, or else its name in a mention.
type teamName struct {
	id        int64
	org, name string
}

// findTeam reads the organization's list of teams, once in a run, if the team is not stored. It gives the zero row if there is no such team.
func (s *partialSync) findTeam(name teamName) (db.ForgeTeamRow, error) {
	id := name.id
	if id == 0 {
		named, err := db.OrZero(s.forges.db.TeamByMention(s.ctx, s.connection.ID, name.org, name.name))
		if err != nil {
			return db.ForgeTeamRow{}, fmt.Errorf("find the team %s/%s: %w", name.org, name.name, err)
		}
		id = named.ForgeID
	}
	team, err := s.storedTeam(id)
	if org := strings.ToLower(name.org); err == nil && team.Team.ID == 0 && !s.listedTeams[org] {
		if err := s.readTeams(name.org); err != nil {
			return team, err
		}
		s.listedTeams[org] = true
		return s.findTeam(name)
	}
	return team, err
}
