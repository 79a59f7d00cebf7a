package github

import (
	"cmp"
	"context"
	"net/http"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// AddHookTriggers implements forge.API.
func (a *API) AddHookTriggers(ctx context.Context, org, url, secret string, wanted model.Triggers) error {
	hook, err := a.findHook(ctx, org, url)
	if err != nil {
		return err
	}
	if hook.ID == 0 {
		return forge.ErrNoHook
	}
	// An edit that leaves the secret out removes it.
	hook.Config.Secret, hook.Config.ContentType = secret, cmp.Or(hook.Config.ContentType, "json")
	return a.addTriggers(ctx, org, hook, wanted)
}

func (a *API) addTriggers(ctx context.Context, org string, hook webhook, wanted model.Triggers) error {
	has := model.TriggersOf(hook.Events...)
	add := func(more model.Triggers) error {
		all := has.With(more)
		if all.Has(model.AllEvents) {
			all = model.Triggers{model.AllEvents}
		}
		edit := webhook{Name: "web", Active: hook.Active, Events: all.Names(), Config: hook.Config}
		_, err := a.client.Do(ctx, http.MethodPatch, rest.Path("/orgs/%s/hooks/%d", org, hook.ID), edit, nil)
		if err == nil {
			has = all
		}
		return err
	}
	missing := wanted.Without(has)
	if len(missing) == 0 {
		return nil
	}
	if err := add(missing); !rest.Is(err, rest.Rejected) {
		return err
	}
	// One event that the server does not know makes it reject them all.
	for _, trigger := range missing {
		if err := add(model.Triggers{trigger}); err != nil && !rest.Is(err, rest.Rejected) {
			return err
		}
	}
	return nil
}
