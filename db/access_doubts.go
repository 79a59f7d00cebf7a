package db

import (
	"context"
	"database/sql"

	"belfry/app/model"
)

// Doubted selects some people's grants, in a repository, in an organization or, with neither, anywhere.
type Doubted struct {
	People []model.PersonID
	Org    model.OrgID
	Repo   model.RepoID
	// IncludesDirect adds the direct grants to those for which the forge gave no reason.
	IncludesDirect bool
}

const isDoubtedGrant = `
    grants.person_id IN (SELECT value FROM json_each(@people)) AND (@includes_direct OR NOT grants.is_direct)
    AND (@repo IS NULL OR grants.repo_id = @repo) AND (@org IS NULL OR (SELECT org_id FROM repos WHERE id = grants.repo_id) = @org)`

// Someone without an account misses nothing meanwhile, so their grant just ends.
const (
	addAccessDoubts = `
INSERT INTO access_doubts (repo_id, person_id)
SELECT repo_id, person_id FROM grants WHERE ` + isDoubtedGrant + ` AND (SELECT user_id FROM people WHERE id = grants.person_id) IS NOT NULL
ON CONFLICT DO NOTHING`
	addAccessSteps = `
REPLACE INTO sync_steps (connection_id, kind, org, forge_id)
SELECT connection_id, @step, '', forge_id FROM repos WHERE connection_id IS NOT NULL AND id IN (SELECT repo_id FROM grants WHERE ` + isDoubtedGrant + `)`
	deleteDoubtedGrants = `
DELETE FROM grants WHERE ` + isDoubtedGrant
)

// DoubtGrants closes grants until the access to their repositories has been read again, and has the next full sync begin with that.
func (tx *Tx) DoubtGrants(ctx context.Context, d Doubted) error {
	args := []any{
		sql.Named("people", jsonArray(d.People)), sql.Named("org", d.Org), sql.Named("repo", d.Repo),
		sql.Named("includes_direct", d.IncludesDirect), sql.Named("step", model.RereadAccess),
	}
	return tx.execAll(ctx, args, addAccessDoubts, addAccessSteps, deleteDoubtedGrants)
}
