package ingest

import (
	"cmp"
	"fmt"
	"strings"

	"belfry/app/model"
	"belfry/db"
)

// Org finds or creates the organization that owns a repository, and follows a change of its
// name. It looks by the forge's id or, where the forge gives none, as in GitLab's webhooks, by name.
func (r Resolver) Org(forgeID int64, name string) (model.Org, error) {
	slug := r.connection.SlugOf(name)
	// nameHolder has the name now, and org is the one that is meant. They differ after a rename.
	nameHolder, err := db.OrZero(r.tx.OrgBySlug(r.ctx, slug))
	if err != nil {
		return model.Org{}, fmt.Errorf("read the organization %s: %w", slug, err)
	}
	org := nameHolder
	if forgeID != 0 && nameHolder.ForgeID != forgeID {
		if org, err = db.OrZero(r.tx.OrgOnForge(r.ctx, r.connection.ID, forgeID)); err != nil {
			return model.Org{}, fmt.Errorf("read forge organization %d: %w", forgeID, err)
		}
		if org.ID == 0 && nameHolder.ForgeID == 0 {
			org = nameHolder // it was stored by name alone, and now gets its id
		}
	}
	if err := r.shareOrg(&org); err != nil {
		return model.Org{}, err
	}
	forgeID = cmp.Or(forgeID, org.ForgeID)
	isUpToDate := org.Name == name && org.ForgeID == forgeID
	if org.ID != 0 && (r.isLate || isUpToDate || r.isPersonal && !org.IsPersonal) {
		return model.Org(org), nil
	}
	if nameHolder.ID != 0 && nameHolder.ID != org.ID {
		// On the forge, the name has passed to another organization. The one that had it gets a
		// placeholder until the forge says what it is called now.
		placeholder := nameHolder.Name + "~~" + nameHolder.ID.String()
		if err := r.tx.UpdateForgeOrg(r.ctx, nameHolder.ForgeID, placeholder, r.connection.SlugOf(placeholder), nameHolder.ID); err != nil {
			return model.Org{}, fmt.Errorf("free the name %s: %w", slug, err)
		}
	}
	if org.ID == 0 {
		org, err = r.tx.InsertOrg(r.ctx, db.InsertOrgParams{ConnectionID: r.connection.ID, ForgeID: forgeID, Name: name, Slug: slug, IsPersonal: r.isPersonal})
		return model.Org(org), model.Wrap(err, "create the organization %s", slug)
	}
	org.ForgeID, org.Name, org.Slug = forgeID, name, slug
	return model.Org(org), r.renameOrg(model.Org(org))
}

// renameOrg saves an organization, and renames its repositories, whose names begin with its own.
func (r Resolver) renameOrg(org model.Org) error {
	if err := r.tx.UpdateForgeOrg(r.ctx, org.ForgeID, org.Name, org.Slug, org.ID); err != nil {
		return fmt.Errorf("rename organization %d to %s: %w", org.ID, org.Slug, err)
	}
	rows, err := r.tx.ReposInOrg(r.ctx, org.ID)
	if err != nil {
		return fmt.Errorf("list the repositories of %s: %w", org.Slug, err)
	}
	for _, row := range rows {
		_, path, _ := strings.Cut(row.Slug, "/")
		_, name, _ := strings.Cut(row.FullName, "/")
		row.Slug, row.FullName = org.Slug+"/"+path, org.Name+"/"+name
		if _, err := r.saveRepo(model.Repo(row)); err != nil {
			return err
		}
	}
	return nil
}
