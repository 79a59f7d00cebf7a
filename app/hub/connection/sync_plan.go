package connection

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"belfry/app/model"
	"belfry/db"
)

// A connection is large if it has more repositories than this, on a forge with a rate limit. A sync then
// passes over most of the idle ones, where nothing is open, nothing has changed and Belfry has no thread.
const (
	largeConnection = 200
	idleTurnsASync  = 5
	deepTurnsASync  = 15
	idleTurnsApart  = 24 * time.Hour
)

// deepEvery is how soon a repository is due for another deep catch-up, which reads what would cost too many
// requests every time. It is also due when Belfry starts, and when an administrator asks for a sync.
const deepEvery = 6 * time.Hour

// planTurns gives the repositories their turns, first to those that have waited longest.
func (s *fullSync) planTurns() error {
	repos, err := s.forges.db.ReposToPlan(s.ctx, model.ContinueTurn, s.connection.ID)
	if err != nil {
		return fmt.Errorf("list the repositories of %s: %w", s.connection.Name, err)
	}
	isLarge := len(repos) > largeConnection && s.budget.HasQuota()
	isDeep := s.chooseDeep(repos, isLarge)
	var steps []db.AddStepParams
	var skipped []model.RepoID
	idleTurns := 0
	for _, repo := range repos {
		isRested := s.beganAt.Sub(repo.TurnAt) >= idleTurnsApart
		switch {
		case repo.IsContinued:
		case !isLarge || !repo.IsIdle:
			steps = append(steps, db.AddStepParams{Kind: model.TakeTurn, ForgeID: repo.ForgeID, IsDeep: isDeep[repo.ID]})
		case isRested && idleTurns < idleTurnsASync:
			idleTurns++
			steps = append(steps, db.AddStepParams{Kind: model.TakeTurn, ForgeID: repo.ForgeID, IsDeep: true})
		case isRested && !repo.HasReaders:
			steps = append(steps, db.AddStepParams{Kind: model.ReadIdle, ForgeID: repo.ForgeID})
		case !repo.IsSkipped:
			skipped = append(skipped, repo.ID)
		}
	}
	err = inSlices(s.syncRun, skipped, func(tx *db.Tx, repo model.RepoID) error {
		return model.Wrap(tx.SetRepoSkipped(s.ctx, repo), "record that repository %d has no turn", repo)
	})
	if err != nil {
		return err
	}
	return s.writeSteps(steps)
}

// chooseDeep picks the repositories whose catch-up is to be a deep one.
func (s *fullSync) chooseDeep(repos []db.ReposToPlanRow, isLarge bool) map[model.RepoID]bool {
	due := slices.DeleteFunc(slices.Clone(repos), func(repo db.ReposToPlanRow) bool {
		return isLarge && repo.IsIdle || !repo.IsDeepRequested && s.token.Now.Sub(s.rewind(repo.DeepAt)) < deepEvery
	})
	if isLarge {
		slices.SortStableFunc(due, func(a, b db.ReposToPlanRow) int { return cmp.Compare(a.DeepAt, b.DeepAt) })
		due = due[:min(len(due), deepTurnsASync)]
	}
	isDeep := make(map[model.RepoID]bool, len(due))
	for _, repo := range due {
		isDeep[repo.ID] = true
	}
	return isDeep
}
