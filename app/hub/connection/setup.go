package connection

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"belfry/app/model"
	"belfry/db"
)

// ForgeSetup is the state of a connection's sync, organizations, sign-in and GitHub App.
func (f *Forges) ForgeSetup(ctx context.Context, connection model.ConnectionID) (setup model.ForgeSetup, err error) {
	if setup.Sync, err = f.SyncState(ctx, connection); err != nil {
		return setup, err
	}
	if setup.Orgs, err = f.forgeOrgs(ctx, connection); err != nil {
		return setup, err
	}
	app, err := db.OrZero(f.db.OAuthApp(ctx, connection))
	if err != nil {
		return setup, fmt.Errorf("read the OAuth application of connection %d: %w", connection, err)
	}
	setup.ClientID = app.ClientID
	if setup.App, err = f.GitHubApp(ctx, connection); err != nil {
		return setup, err
	}
	for i, org := range setup.Orgs {
		if setup.App.State == model.AppInstalled && strings.EqualFold(org.Name, setup.App.Org) {
			setup.Orgs[i].HasHook, setup.Orgs[i].HookFault, setup.Orgs[i].IsHookOutdated = true, setup.App.HookFault, false
		}
	}
	return setup, nil
}

// forgeOrgs lists a connection's organizations: those that are admitted, and those that Belfry
// knows from the forge's webhooks and syncs.
func (f *Forges) forgeOrgs(ctx context.Context, connection model.ConnectionID) ([]model.ForgeOrg, error) {
	admitted, err := f.db.AdmittedOrgs(ctx, connection)
	if err != nil {
		return nil, fmt.Errorf("list the admitted organizations of connection %d: %w", connection, err)
	}
	orgs := model.Map(admitted, func(row db.AdmittedOrg) model.ForgeOrg { return model.ForgeOrg{Name: row.Name, IsAdmitted: true} })
	known, err := f.db.OrgsToSync(ctx, connection)
	if err != nil {
		return nil, fmt.Errorf("list the organizations of connection %d: %w", connection, err)
	}
	for _, row := range known {
		i := slices.IndexFunc(orgs, func(org model.ForgeOrg) bool { return strings.EqualFold(org.Name, row.Name) })
		if i < 0 {
			i, orgs = len(orgs), append(orgs, model.ForgeOrg{Name: row.Name})
		}
		orgs[i].HasHook, orgs[i].HookFault, orgs[i].IsHookOutdated = row.HasHook, row.HookFault, row.IsHookOutdated
	}
	return orgs, nil
}

// SyncState is where a connection's sync stands.
func (f *Forges) SyncState(ctx context.Context, connection model.ConnectionID) (model.Sync, error) {
	s, err := db.OrZero(f.db.SyncOf(ctx, connection))
	if err != nil {
		return model.Sync{}, fmt.Errorf("read the sync state of connection %d: %w", connection, err)
	}
	counts, err := f.db.SyncCounts(ctx, connection)
	if err != nil {
		return model.Sync{}, fmt.Errorf("count what is synced of connection %d: %w", connection, err)
	}
	state := model.Sync{
		SyncedAt: s.SyncedAt, NextAt: FullSyncs(s), Error: s.Error, Failures: int(s.Failures), TokenExpiresAt: s.TokenExpiresAt,
		Gaps:  strings.FieldsFunc(s.Gaps, func(r rune) bool { return r == '\n' }),
		Repos: int(counts.Repos), Readers: int(counts.Readers), Deferred: int(counts.Waiting), Remaining: int(counts.Remaining),
	}
	if resumesAt := max(s.ResumesAt, s.UnlimitedAt); s.ResumesAt != 0 && s.Error == "" && resumesAt > f.db.Now() {
		state.PausedUntil = resumesAt
	}
	return state, nil
}
