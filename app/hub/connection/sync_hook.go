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
		message = fmt.Sprintf("The webhook of %s on %s %s. Until it is mended, its events arrive only with each sync.", org.Name, s.connection.Name, hook.Fault)
	}
	return s.setNotice(tx, "hook "+org.ID.String(), message)
}

// CreateForgeHook makes an organization's webhook to Belfry on its forge, replacing any that exists.
// It gets the events that the relays need too.
func (f *Forges) CreateForgeHook(ctx context.Context, connection model.Connection, name string) error {
	unlock, err := f.lockHooks(ctx, connection)
	if err != nil {
		return err
	}
	defer unlock()
	access, err := f.openHooks(ctx, connection, "hook")
	if err != nil {
		return err
	}
	if name, err = parseForgeOrg("hook", name); err != nil {
		return err
	}
	notCreated := func(cause error) error {
		return model.Invalid("hook", "the webhook of %s was not created: %v", name, cause)
	}
	org, err := access.api.Org(ctx, name)
	if err != nil {
		return notCreated(err)
	}
	extra, err := f.relayTriggers(ctx, connection, org.Name)
	if err != nil {
		return err
	}
	if err := access.api.CreateHook(ctx, org.Name, access.url, access.secret, extra...); err != nil {
		return notCreated(err)
	}
	s := syncRun{ctx: ctx, forges: f, connection: connection}
	return f.db.Write(ctx, func(tx *db.Tx) error {
		// The sync reads which events the forge has taken.
		if err := s.storeHookOf(tx, org, forge.Hook{Exists: true}); err != nil {
			return err
		}
		return requestFullSync(ctx, tx, connection.ID)
	})
}
