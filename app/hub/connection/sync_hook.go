package connection

import (
	"context"
	"fmt"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/hub/ingest"
	"belfry/app/model"
	"belfry/db"
)

// checkHooks looks at each organization's webhook to Belfry, where the token may.
func (s *syncRun) checkHooks() error {
	for _, org := range s.survey.Orgs {
		hook, err := s.api.Hook(s.ctx, org.Name, s.forges.cfg.BaseURL+s.connection.HookPath(), s.forges.startedAt)
		if rest.Halts(err) {
			return err
		}
		if err != nil {
			continue
		}
		if err := s.forges.db.Write(s.ctx, func(tx *db.Tx) error { return s.storeHook(tx, org, hook) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *syncRun) storeHook(tx *db.Tx, surveyed forge.Org, hook forge.Hook) error {
	org, err := ingest.NewResolver(s.ctx, tx, s.connection).Org(surveyed.ID, ingest.Text(surveyed.Name))
	if err != nil {
		return err
	}
	if hook.Exists {
		err = tx.SetForgeHook(s.ctx, org.ID, hook.Trouble)
	} else {
		// One that was never seen may be set up on each repository instead.
		var wasSeen int64
		hook.Trouble = "has been deleted"
		if wasSeen, err = tx.LoseForgeHook(s.ctx, hook.Trouble, org.ID); wasSeen == 0 {
			return err
		}
	}
	if err != nil {
		return err
	}
	var message string
	if hook.Trouble != "" {
		message = fmt.Sprintf("The webhook of %s on %s %s. Until it is mended, its events arrive only with each sync.", org.Name, s.connection.Name, hook.Trouble)
	}
	return s.notice(tx, "hook "+org.ID.String(), message)
}

// CreateForgeHook makes an organization's webhook to Belfry on its forge, in place of any that is there.
func (f *Forges) CreateForgeHook(ctx context.Context, connection model.Connection, name string) error {
	row, err := connectionNamed(ctx, f.db.Queries, connection.Name)
	if err != nil {
		return err
	}
	api, err := f.forgeAPI(row, "hook")
	if err != nil {
		return err
	}
	secret, err := f.keys.Unseal(row.Secret)
	if err != nil {
		return err
	}
	if name, err = parseForgeOrg("hook", name); err != nil {
		return err
	}
	org, err := api.Org(ctx, name)
	if err == nil {
		err = api.CreateHook(ctx, org.Name, f.cfg.BaseURL+connection.HookPath(), secret)
	}
	if err != nil {
		return model.Invalid("hook", "the webhook of %s was not created: %v", name, err)
	}
	s := syncRun{ctx: ctx, forges: f, connection: connection}
	return f.db.Write(ctx, func(tx *db.Tx) error {
		if err := s.storeHook(tx, org, forge.Hook{Exists: true}); err != nil {
			return err
		}
		return wantSync(ctx, tx, connection.ID)
	})
}
