package connection

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/app/relay"
	"belfry/db"
)

// MendRelayGap adds the events that a relay lacks to the webhooks of the organizations that the user administers, and
// gives the gap that is left. The relay must come from Endpoints.Webhook, which checks that the user may see it.
func (f *Forges) MendRelayGap(ctx context.Context, user model.User, hook model.Webhook) (model.RelayGap, error) {
	connection := hook.Owner.Connection
	unlock, err := f.lockHooks(ctx, connection)
	if err != nil {
		return model.RelayGap{}, err
	}
	defer unlock()
	gap, err := f.RelayGap(ctx, user, hook)
	if err != nil {
		return gap, err
	}
	if !gap.MayMend() {
		return gap, whyNotMended(connection, gap)
	}
	editor, err := f.openHooks(ctx, connection, "events")
	if err != nil {
		return gap, err
	}
	sources, err := f.sourcesOf(ctx, hook.Owner)
	if err != nil {
		return gap, err
	}
	known := relay.Of(connection.Kind)
	wanted := known.ToAdd(known.Needs(hook.Events, hook.Owner))
	var refusals []string
	for _, source := range sources {
		if !slices.ContainsFunc(gap.Hooks, func(h model.HookGap) bool { return h.MayMend && h.Org == source.name }) {
			continue
		}
		refusal, err := f.addTriggers(ctx, editor, source, wanted.Without(source.unavailable))
		if err != nil {
			return gap, err
		}
		if refusal != nil {
			refusals = append(refusals, fmt.Sprintf("the webhook of %s: %v", source.name, refusal))
		}
	}
	if len(refusals) > 0 {
		return gap, model.Invalid("events", "could not be added to %s", strings.Join(refusals, "; nor to "))
	}
	return f.RelayGap(ctx, user, hook)
}

// whyNotMended is nil if nothing is known or feared to be missing.
func whyNotMended(connection model.Connection, gap model.RelayGap) error {
	for _, hook := range gap.Hooks {
		switch {
		case len(hook.Missing) > 0 && hook.AppURL != "":
			return model.Invalid("events", "of a GitHub App can be changed only on GitHub, at %s", hook.AppURL)
		case len(hook.Missing) > 0:
			return model.Invalid("events", "can be added to the forge's webhook only by an owner of %s, or an administrator of Belfry", hook.Org)
		case hook.Fault != "":
			return model.Invalid("events", "cannot be added, since the webhook of %s %s", hook.Org, hook.Fault)
		}
	}
	if gap.Unchecked != "" {
		return model.Invalid("events", "have to be ticked on %s, since Belfry cannot see its webhook", connection.Kind.Label())
	}
	return nil
}

// addTriggers reads the webhook again afterwards, since Gitea and GitLab ignore an event that they do not know.
func (f *Forges) addTriggers(ctx context.Context, editor hookEditor, source relaySource, wanted model.Triggers) (refusal, err error) {
	refusal = editor.api.AddHookTriggers(ctx, source.name, editor.url, editor.secret, wanted)
	if refusal != nil && !errors.Is(refusal, forge.ErrNoHook) {
		return refusal, nil
	}
	hook, unread := editor.api.Hook(ctx, source.name, editor.url, f.startedAt)
	if unread != nil {
		return unread, nil
	}
	s := syncRun{ctx: ctx, forges: f, connection: editor.connection}
	return refusal, f.db.Write(ctx, func(tx *db.Tx) error {
		if err := s.storeHook(tx, model.Org{ID: source.org, Name: source.name}, hook); err != nil || refusal != nil {
			return err
		}
		refused := source.refused.With(wanted).Without(hook.Triggers)
		refused = slices.DeleteFunc(refused, func(name model.EventKind) bool { return name == model.AllEvents })
		return model.Wrap(tx.SetRefusedTriggers(ctx, refused.String(), source.org), "record what the webhook of %s refused", source.name)
	})
}

// relayTriggers are what all the relays that get an organization's events need of its webhook.
func (f *Forges) relayTriggers(ctx context.Context, connection model.Connection, org string) (model.Triggers, error) {
	rows, err := f.db.RelayEvents(ctx, connection.ID)
	if err != nil {
		return nil, fmt.Errorf("list the relays of %s: %w", connection.Name, err)
	}
	known := relay.Of(connection.Kind)
	var triggers model.Triggers
	for _, row := range rows {
		owner := model.WebhookOwner{
			Repo: model.Repo{Slug: row.RepoSlug, FullName: row.RepoName}, Org: model.Org{Slug: row.OrgSlug, Name: row.OrgName},
			Connection: connection, Awaited: row.AwaitedSlug,
		}
		if getsEventsOf(owner, org) {
			triggers = triggers.With(known.ToAdd(known.Needs(model.SplitEvents(row.Events), owner)))
		}
	}
	return triggers, nil
}
