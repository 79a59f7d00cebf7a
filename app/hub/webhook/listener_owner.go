package webhook

import (
	"context"
	"fmt"
	"strings"

	"belfry/app/model"
)

// listenerOwner finds an owner by its slug, or by the name that it has on its forge if that leaves no doubt.
// A local owner has only the one name, so it goes first, except for a relay, which it cannot have.
func (e *Endpoints) listenerOwner(ctx context.Context, user model.User, typed string, isRelay bool) (model.WebhookOwner, error) {
	name := strings.TrimSuffix(strings.Trim(typed, " /"), ".git")
	first, rest, hasRepo := strings.Cut(name, "/")
	if hasRepo { // Connection.SlugOf would also turn a mistake, such as a URL, into a slug that a relay could await.
		rest = "/" + strings.ReplaceAll(rest, "/", "~")
	}
	if name == "" {
		return model.WebhookOwner{}, model.Invalid("owner", "is required, as in acme or acme/api")
	}
	slugs := []string{first + rest}
	if !strings.Contains(first, "@") {
		local, err := e.WebhookOwner(ctx, user, name)
		if err == nil && !isRelay || err != nil && model.KindOf(err) == model.KindInternal {
			return local, err
		}
		connections, err := e.db.ConnectionNames(ctx)
		if err != nil {
			return local, fmt.Errorf("list the connections: %w", err)
		}
		slugs = model.Map(connections, func(connection string) string { return first + "@" + connection + rest })
	}
	owners, err := ownersAmong(slugs, func(slug string) (model.WebhookOwner, error) { return e.WebhookOwner(ctx, user, slug) })
	if err == nil && len(owners) == 0 && isRelay {
		if _, err := e.WebhookOwner(ctx, user, name); err == nil {
			return model.WebhookOwner{}, model.Invalid("forge", "%s is on no forge, so there is nothing to relay. For a forge's that has yet to send an event, write %s@CONNECTION%s", name, first, rest)
		}
		owners, err = ownersAmong(slugs, func(slug string) (model.WebhookOwner, error) { return e.RelayOwner(ctx, user, slug) })
	}
	switch {
	case err != nil:
		return model.WebhookOwner{}, err
	case len(owners) == 0:
		return model.WebhookOwner{}, model.Refuse(model.KindNotFound, "you administer no repository or organization of that name")
	case len(owners) > 1:
		choices := model.Map(owners, model.WebhookOwner.Slug)
		return model.WebhookOwner{}, model.Invalid("owner", "%s is on several forges; name one of %s", name, strings.Join(choices, ", "))
	default:
		return owners[0], nil
	}
}

// ownersAmong leaves out the slugs that find refuses.
func ownersAmong(slugs []string, find func(slug string) (model.WebhookOwner, error)) (owners []model.WebhookOwner, err error) {
	for _, slug := range slugs {
		if owner, err := find(slug); err == nil {
			owners = append(owners, owner)
		} else if model.KindOf(err) == model.KindInternal {
			return nil, err
		}
	}
	return owners, nil
}
