package connection

import (
	"context"
	"fmt"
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

// ParseForgeOrgs checks the names that were typed for the admitted organizations.
func ParseForgeOrgs(typed []string) (names []string, err error) {
	if len(typed) > maxAdmittedOrgs {
		return nil, model.Invalid("organizations", "has more than the limit of %d", maxAdmittedOrgs)
	}
	names = make([]string, len(typed))
	for i, text := range typed {
		if names[i], err = parseForgeOrg("organizations", text); err != nil {
			return nil, err
		}
	}
	return names, nil
}

// AdmitOrgs sets the organizations whose members may sign in through a connection's forge.
func (f *Forges) AdmitOrgs(ctx context.Context, connection model.ConnectionID, typed []string) error {
	parsed, err := ParseForgeOrgs(typed)
	if err != nil {
		return err
	}
	names := map[string]string{}
	for _, name := range parsed {
		names[strings.ToLower(name)] = name
	}
	return f.db.Write(ctx, func(tx *db.Tx) error {
		stored, err := tx.AdmittedOrgs(ctx, connection)
		if err != nil {
			return fmt.Errorf("list the admitted organizations of connection %d: %w", connection, err)
		}
		for _, row := range stored {
			if key := strings.ToLower(row.Name); names[key] != "" {
				delete(names, key)
			} else if err := tx.DeleteAdmittedOrg(ctx, connection, row.Name); err != nil {
				return fmt.Errorf("stop admitting organization %s: %w", row.Name, err)
			}
		}
		for _, name := range names {
			if err := tx.AdmitOrg(ctx, connection, name, 0); err != nil {
				return fmt.Errorf("admit organization %s: %w", name, err)
			}
		}
		return requestFullSync(ctx, tx, connection)
	})
}
