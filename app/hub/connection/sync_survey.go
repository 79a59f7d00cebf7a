package connection

import (
	"errors"
	"fmt"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/db"
)

// The survey is the first part of a full sync. It reads each organization's members, teams and list of repositories.

func (s *fullSync) beginSurvey(tx *db.Tx) error {
	id := s.connection.ID
	if err := errors.Join(tx.DeleteDoneSteps(s.ctx, id), tx.DeleteGaps(s.ctx, id, 0), tx.OutdateOrgs(s.ctx, id)); err != nil {
		return fmt.Errorf("clear the last survey of %s: %w", s.connection.Name, err)
	}
	return s.addSteps(tx, []db.AddStepParams{{Kind: model.FindOrgs}, {Kind: model.EndSurvey}})
}

func (s *fullSync) addSteps(tx *db.Tx, steps []db.AddStepParams) error {
	for _, step := range steps {
		if _, err := s.addStep(tx, step); err != nil {
			return err
		}
	}
	return nil
}

func (s *fullSync) writeSteps(steps []db.AddStepParams) error {
	return inSlices(s.syncRun, steps, func(tx *db.Tx, step db.AddStepParams) error {
		_, err := s.addStep(tx, step)
		return err
	})
}

func (s *fullSync) findOrgs() error {
	s.listsAt = s.token.Now
	orgs, err := s.forges.forgeOrgs(s.ctx, s.connection.ID)
	if err != nil {
		return err
	}
	names := model.Map(orgs, func(org model.ForgeOrg) string { return org.Name })
	if len(names) == 0 {
		// If the token may not ask, the first webhook or the administrator will name an organization.
		if names, err = s.api.OwnOrgs(s.ctx); err != nil && !rest.Is(err, rest.Forbidden, rest.Missing) {
			return err
		}
	}
	return s.write(func(tx *db.Tx) error {
		steps := model.Map(names, func(name string) db.AddStepParams { return db.AddStepParams{Kind: model.ReadOrg, Org: name} })
		return errors.Join(s.addSteps(tx, steps), s.changeState(tx, func(row *db.Sync) { row.SurveyForgeAt = s.token.Now }))
	})
}

func (s *fullSync) surveyOrg() error {
	org, isRead, err := s.readOrg(s.step.Org)
	if s.foundOrg = org.ID; err != nil {
		return err
	}
	if !isRead {
		return s.write(func(tx *db.Tx) error { return s.unlist(tx, s.step.Org) })
	}
	steps := []db.AddStepParams{{Kind: model.ListRepos, Org: org.Name}, {Kind: model.CheckHook, Org: org.Name, ForgeID: org.ID}}
	for _, team := range org.Teams {
		steps = append(steps, db.AddStepParams{Kind: model.ReadTeam, Org: org.Name, ForgeID: team.ID})
	}
	return s.writeSteps(steps)
}

func (s *fullSync) surveyTeam() error {
	team, err := s.storedTeam(s.step.ForgeID)
	if err != nil || team.Team.ID == 0 {
		return err
	}
	err = s.readTeam(team)
	if isRead := err == nil && len(s.gaps) == 0; isRead || !s.teamsAddMembers() {
		return err
	}
	return errors.Join(err, s.write(func(tx *db.Tx) error {
		return model.Wrap(tx.OutdateOrg(s.ctx, team.Team.OrgID), "record that some members of %s are unread", team.Org)
	}))
}

func (s *fullSync) unlist(tx *db.Tx, org string) error {
	return model.Wrap(tx.UnlistRepos(s.ctx, s.connection.ID, org), "clear the list of the repositories of %s", org)
}

// reposPerWrite is small, since storing a repository takes a dozen statements.
const reposPerWrite = 50

func (s *fullSync) listRepos(org string) error {
	reading := s.beginReading()
	defer reading.end()
	repos, err := s.api.Repos(s.ctx, org)
	if err := s.noteGap(org, err); err != nil {
		return err
	}
	if err := s.write(func(tx *db.Tx) error { return s.unlist(tx, org) }); err != nil {
		return err
	}
	for slice := range slices.Chunk(repos, reposPerWrite) {
		if err := reading.store(listKey{}, func(tx *db.Tx) error { return s.storeListed(tx, slice) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *fullSync) storeListed(tx *db.Tx, repos []forge.Repo) error {
	for _, repo := range repos {
		id, err := s.storeRepo(tx, foundRepo{Repo: repo, isDescribed: true})
		if err != nil {
			return err
		}
		if err := tx.SetRepoListed(s.ctx, repo.IsQuiet, max(repo.PushedAt, repo.UpdatedAt), id); err != nil {
			return fmt.Errorf("record that %s is listed: %w", repo.FullName, err)
		}
		s.listed[repo.ID] = repo
	}
	return nil
}

func (s *fullSync) endSurvey(tx *db.Tx) error {
	// The first survey of a sync cannot tell an organization that is gone from one that was renamed. Its repositories' turns show that.
	if err := s.storeAdmissions(tx, !s.hasBegun); err != nil {
		return err
	}
	s.gaps = nil // They are recorded when the sync ends.
	lastDeferred, err := tx.LastDeferredID(s.ctx, s.connection.ID)
	if err != nil {
		return fmt.Errorf("look for deferred changes of %s: %w", s.connection.Name, err)
	}
	return s.changeState(tx, func(row *db.Sync) {
		if row.StepError == "" {
			row.ForgeAt = row.SurveyForgeAt
		}
		if lastDeferred != 0 {
			row.PartialSyncAt = tx.Now
		}
		// However long a survey takes, the repositories get their turns.
		row.SurveyAt = max(row.SurveyAt, tx.Now.Add(min(tx.Now.Sub(row.SurveyBeganAt), syncEvery)))
	})
}
