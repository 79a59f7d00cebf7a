package connection

import (
	"fmt"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/hub/ingest"
	"belfry/app/model"
	"belfry/db"
)

// checkHook checks an organization's webhook to Belfry, unless the token may not read that.
func (s *fullSync) checkHook() error {
	hook, err := s.api.Hook(s.ctx, s.step.Org, s.forges.cfg.BaseURL+s.connection.HookPath(), s.forges.startedAt)
	if err != nil {
		if rest.Halts(err) {
			return err
		}
		return nil
	}
	return s.write(func(tx *db.Tx) error { return s.storeHookOf(tx, forge.Org{ID: s.step.ForgeID, Name: s.step.Org}, hook) })
}

func (s *syncRun) storeHookOf(tx *db.Tx, surveyed forge.Org, hook forge.Hook) error {
	org, err := s.resolver(tx).Org(surveyed.ID, ingest.CleanText(surveyed.Name))
	if err != nil {
		return err
	}
	return s.storeHook(tx, org, hook)
}

func (s *syncRun) storeHook(tx *db.Tx, org model.Org, hook forge.Hook) error {
	if hook.Exists {
		if err := tx.SetForgeHook(s.ctx, org.ID, hook.Fault, hook.IsOutdated); err != nil {
			return fmt.Errorf("record the webhook of organization %s: %w", org.Name, err)
		}
	} else {
		hook.Fault = "has been deleted"
		updated, err := tx.MarkForgeHookDeleted(s.ctx, hook.Fault, org.ID)
		if err != nil {
			return fmt.Errorf("record the loss of the webhook of organization %s: %w", org.Name, err)
		}
		if updated == 0 {
			// The organization was never seen to have a webhook. Each of its repositories may
			// have one instead, so this is no fault.
			return nil
		}
	}
	if err := tx.SetHookTriggers(s.ctx, hook.Triggers.String(), hook.Unavailable.String(), hook.IsOnRepos, org.ID); err != nil {
		return fmt.Errorf("record the events of the webhook of organization %s: %w", org.Name, err)
	}
	var message string
	if hook.Fault != "" {
		message = fmt.Sprintf("The webhook of %s on %s %s. Until it is repaired, its events arrive only with each sync.", org.Name, s.connection.Name, hook.Fault)
	}
	return s.setNotice(tx, "hook "+org.ID.String(), message)
}
