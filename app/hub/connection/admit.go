package connection

import (
	"context"
	"slices"
	"strings"

	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

const maxAdmittedOrgs = 100

func parseForgeOrg(field, text string) (string, error) {
	text = strings.Trim(strings.TrimSpace(text), "@/")
	if strings.Contains(text, "/") {
		return "", model.Invalid(field, "%s is not an organization's name; on GitLab, name the top-level group", model.Quote(text))
	}
	return input.ParseName(field, text)
}

// AdmitOrgs sets the organizations whose members may sign in through a connection's forge.
func (f *Forges) AdmitOrgs(ctx context.Context, connection model.ConnectionID, typed []string) error {
	if len(typed) > maxAdmittedOrgs {
		return model.Invalid("organizations", "has more than the limit of %d", maxAdmittedOrgs)
	}
	names := map[string]string{}
	for _, text := range typed {
		name, err := parseForgeOrg("organizations", text)
		if err != nil {
			return err
		}
		names[strings.ToLower(name)] = name
	}
	return f.db.Write(ctx, func(tx *db.Tx) error {
		stored, err := tx.AdmittedOrgs(ctx, connection)
		if err != nil {
			return err
		}
		for _, row := range stored {
			if key := strings.ToLower(row.Name); names[key] != "" {
				delete(names, key)
			} else if err := tx.DeleteAdmittedOrg(ctx, connection, row.Name); err != nil {
				return err
			}
		}
		for _, name := range names {
			if err := tx.AdmitOrg(ctx, connection, name, 0); err != nil {
				return err
			}
		}
		return wantSync(ctx, tx, connection)
	})
}

// forgeOrgs lists a connection's organizations: those that are admitted, and those that it has told of.
func (f *Forges) forgeOrgs(ctx context.Context, connection model.ConnectionID) ([]model.ForgeOrg, error) {
	admitted, err := f.db.AdmittedOrgs(ctx, connection)
	if err != nil {
		return nil, err
	}
	orgs := model.Map(admitted, func(row db.AdmittedOrg) model.ForgeOrg { return model.ForgeOrg{Name: row.Name, IsAdmitted: true} })
	known, err := f.db.OrgsToSync(ctx, connection)
	for _, row := range known {
		i := slices.IndexFunc(orgs, func(org model.ForgeOrg) bool { return strings.EqualFold(org.Name, row.Name) })
		if i < 0 {
			i, orgs = len(orgs), append(orgs, model.ForgeOrg{Name: row.Name})
		}
		orgs[i].HasHook, orgs[i].HookFault = row.HasHook, row.HookFault
	}
	return orgs, err
}

// SetOAuthApp stores the application through which people sign in with a connection's forge.
func (f *Forges) SetOAuthApp(ctx context.Context, connection model.ConnectionID, clientID, clientSecret string) error {
	clientID, err := input.ParseLine("client_id", clientID)
	if err != nil {
		return err
	}
	if clientSecret, err = input.ParseLine("client_secret", clientSecret); err != nil {
		return err
	}
	return f.db.Write(ctx, func(tx *db.Tx) error { return tx.SetOAuthApp(ctx, connection, clientID, f.keys.Seal(clientSecret)) })
}

// RemoveOAuthApp turns sign-in through a connection's forge off. Accounts and sessions stay.
func (f *Forges) RemoveOAuthApp(ctx context.Context, connection model.ConnectionID) error {
	return f.db.Write(ctx, func(tx *db.Tx) error { return tx.DeleteOAuthApp(ctx, connection) })
}
