package connection

import (
	"cmp"
	"fmt"
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/db"
)

func (s *syncRun) takeSurvey() error {
	// Some kinds of token may not ask about themselves. Such a token counts as working if the survey
	// finds something with it.
	var tokenErr error
	if s.token, tokenErr = s.api.Token(s.ctx); tokenErr != nil && !rest.Is(tokenErr, rest.Forbidden, rest.Missing) {
		return tokenErr
	}
	s.token.Now = cmp.Or(s.token.Now, s.beganAt)
	scope, err := s.scope()
	if err != nil {
		return err
	}
	if s.survey, err = forge.TakeSurvey(s.ctx, s.api, scope); err != nil {
		return err
	}
	if tokenErr == nil {
		return nil
	}
	if len(s.survey.Repos)+len(s.survey.Orgs) > 0 {
		return nil
	}
	// Nothing has shown that the token works. The address may be wrong, and then every call is
	// answered with "not found". Fail the sync, or every known repository would be closed as gone.
	if len(scope.Repos) > 0 {
		return tokenErr
	}
	s.survey.Gaps = append(s.survey.Gaps, s.connection.URL+": "+tokenErr.Error())
	return nil
}

// scope lists the organizations and repositories that this sync's survey must read.
func (s *syncRun) scope() (forge.Scope, error) {
	scope := forge.Scope{IsFull: s.isFull}
	for _, row := range s.deferred {
		changes, err := decodeChanges(row)
		if err != nil {
			return scope, err
		}
		repo := changes[0].Repo
		scope.Repos = append(scope.Repos, repo)
		_, err = s.forges.db.SyncedRepo(s.ctx, s.connection.ID, repo.ID)
		isNew := db.Missing(err)
		if err != nil && !isNew {
			return scope, fmt.Errorf("check whether %s has been synced: %w", repo.FullName, err)
		}
		if isNew || slices.ContainsFunc(changes, concernsTeams) {
			scope.Orgs = append(scope.Orgs, repo.Owner())
		}
	}
	repos, err := s.forges.db.ReposToSync(s.ctx, s.connection.ID)
	if err != nil {
		return scope, fmt.Errorf("list the repositories of %s: %w", s.connection.Name, err)
	}
	for _, repo := range repos {
		if s.isFull || repo.IsBehind {
			scope.Repos = append(scope.Repos, forge.Repo{ID: repo.ForgeID, FullName: repo.FullName})
		}
	}
	if !s.isFull {
		return scope, nil
	}
	orgs, err := s.forges.forgeOrgs(s.ctx, s.connection.ID)
	if err != nil {
		return scope, err
	}
	scope.Orgs = append(scope.Orgs, model.Map(orgs, func(org model.ForgeOrg) string { return org.Name })...)
	if len(scope.Orgs) > 0 {
		return scope, nil
	}
	scope.Orgs, err = s.api.OwnOrgs(s.ctx)
	if rest.Is(err, rest.Forbidden, rest.Missing) {
		return scope, nil // The first webhook, or the administrator, will name an organization.
	}
	return scope, err
}
