package connection

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"belfry/app/model"
	"belfry/app/relay"
	"belfry/db"
)

// RelayGap compares what a relay asks for with what the forge's webhooks sent when they were last read. Any other webhook has no gap.
// The relay must come from Endpoints.Webhook, which checks that the user may see it.
func (f *Forges) RelayGap(ctx context.Context, user model.User, hook model.Webhook) (gap model.RelayGap, err error) {
	if !hook.IsRelay() {
		return gap, nil
	}
	connection := hook.Owner.Connection
	needs := relay.Of(connection.Kind).Needs(hook.Events, hook.Owner)
	gap = model.RelayGap{Needed: needs.Named, Unreachable: needs.Unreachable}
	wantsAny := len(needs.Named)+len(needs.Others) > 0
	if !connection.HasToken {
		if wantsAny {
			gap.Unchecked = model.UncheckedWithoutToken
		}
		return gap, nil
	}
	sources, err := f.sourcesOf(ctx, hook.Owner)
	if err != nil {
		return gap, err
	}
	if len(sources) == 0 && wantsAny {
		gap.Unchecked = model.UncheckedUnseen
	}
	for _, source := range sources {
		// An event that is ticked there is one that the forge knows, even if Belfry does not.
		gap.Unreachable = slices.DeleteFunc(gap.Unreachable, func(e model.UnreachableEvent) bool {
			return e.Reason == model.UnknownToForge && slices.Contains(source.triggers, e.Name)
		})
		found := source.gap(needs)
		switch {
		case len(found.Missing) > 0 && found.AppURL == "":
			// Those who administer the organization could make the same change on the forge.
			if found.MayMend, err = f.db.AdministersOrg(ctx, source.org, user.ID); err != nil {
				return gap, fmt.Errorf("check whether user %d administers %s: %w", user.ID, source.name, err)
			}
			gap.Hooks = append(gap.Hooks, found)
		case found.Fault != "" || len(found.Missing)+len(found.Unavailable) > 0:
			gap.Hooks = append(gap.Hooks, found)
		case len(source.triggers) == 0 && wantsAny:
			gap.Unchecked, gap.UncheckedOrgs = model.UncheckedUnseen, append(gap.UncheckedOrgs, source.name)
		}
	}
	return gap, nil
}

// relaySource is an organization whose events a relay gets, with what is known of its webhook.
type relaySource struct {
	org                            model.OrgID // zero if Belfry has yet to hear of it
	name, fault, appURL            string
	isOnRepos                      bool
	triggers, unavailable, refused model.Triggers
}

func (s relaySource) gap(needs relay.Needs) model.HookGap {
	gap := model.HookGap{Org: s.name, Fault: s.fault, IsOnRepos: s.isOnRepos, AppURL: s.appURL}
	if len(s.triggers) == 0 {
		return gap
	}
	// "*" does not ask for what the forge has refused, or a forge that lacks one event could never satisfy it.
	gap.Missing = needs.Named.With(needs.Others.Without(s.refused)).Without(s.triggers).Without(s.unavailable)
	gap.Refused, gap.Unavailable = gap.Missing.Within(s.refused), needs.Named.Without(s.triggers).Within(s.unavailable)
	return gap
}

// getsEventsOf tells whether some of an organization's events are for a relay's owner.
func getsEventsOf(owner model.WebhookOwner, org string) bool {
	return owner.IsWholeConnection() || strings.EqualFold(orgOf(owner), org)
}

func orgOf(owner model.WebhookOwner) string {
	org, _, _ := strings.Cut(owner.Name(), "/")
	return org
}

func (f *Forges) sourcesOf(ctx context.Context, owner model.WebhookOwner) ([]relaySource, error) {
	connection := owner.Connection
	rows, err := f.db.OrgHooks(ctx, connection.ID)
	if err != nil {
		return nil, fmt.Errorf("list the webhooks of the organizations of %s: %w", connection.Name, err)
	}
	sources := model.Map(rows, sourceOf)
	if connection.HasApp {
		app, err := appOf(ctx, f.db.Queries, connection.ID)
		if err != nil {
			return nil, err
		}
		sources = slices.DeleteFunc(sources, func(s relaySource) bool { return strings.EqualFold(s.name, app.OrgName) })
		sources = append(sources, appSource(connection, app))
	}
	sources = slices.DeleteFunc(sources, func(s relaySource) bool { return !getsEventsOf(owner, s.name) })
	if len(sources) == 0 && !owner.IsWholeConnection() {
		return []relaySource{{name: orgOf(owner)}}, nil
	}
	return sources, nil
}

func sourceOf(row db.OrgHooksRow) relaySource {
	return relaySource{
		org: row.ID, name: row.Name, fault: row.Fault, isOnRepos: row.IsOnRepos,
		triggers: model.ParseTriggers(row.Triggers), unavailable: model.ParseTriggers(row.Unavailable), refused: model.ParseTriggers(row.Refused),
	}
}

func appSource(connection model.Connection, app db.GithubApp) relaySource {
	faults := map[model.AppState]string{
		model.AppNotInstalled: "sends nothing, since the App is not installed",
		model.AppSuspended:    "sends nothing, since the App is suspended",
		model.AppInstalled:    app.HookFault,
	}
	return relaySource{
		name: app.OrgName, fault: faults[appState(app)], triggers: model.ParseTriggers(app.Triggers),
		appURL: connection.URL + model.GitHubApp{Org: app.OrgName, PagePath: app.PagePath}.SettingsPath() + "/permissions",
	}
}
