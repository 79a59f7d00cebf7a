package ingest

import (
	"cmp"
	"regexp"
	"strings"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

var unfitForPath = regexp.MustCompile(`[^\w.+~-]`)

func pathSegment(name string) string {
	return unfitForPath.ReplaceAllString(strings.ReplaceAll(name, "/", "~"), "-")
}

// Org finds an owner by its id or, where the forge gives none, by its name.
func (m Resolver) Org(forgeID int64, name string) (model.Org, error) {
	slug := pathSegment(name) + "@" + m.connection.Name
	holder, err := db.OrZero(m.tx.OrgBySlug(m.ctx, slug))
	if err != nil {
		return model.Org{}, err
	}
	org := holder
	if forgeID != 0 && holder.ForgeID != forgeID {
		if org, err = db.OrZero(m.tx.OrgOnForge(m.ctx, m.connection.ID, forgeID)); err != nil {
			return model.Org{}, err
		}
		if org.ID == 0 && holder.ForgeID == 0 {
			org = holder
		}
	}
	if forgeID = cmp.Or(forgeID, org.ForgeID); org.ID != 0 && (m.isLate || org.Name == name && org.ForgeID == forgeID) {
		return model.Org(org), nil
	}
	if holder.ID != 0 && holder.ID != org.ID {
		// The name has passed to another owner, and what this one is now called is not known yet.
		former := holder.Name + "~~" + holder.ID.String()
		if err := m.tx.UpdateForgeOrg(m.ctx, holder.ForgeID, former, pathSegment(former)+"@"+m.connection.Name, holder.ID); err != nil {
			return model.Org{}, err
		}
	}
	if org.ID == 0 {
		org, err = m.tx.InsertOrg(m.ctx, m.connection.ID, forgeID, name, slug)
		return model.Org(org), err
	}
	org.ForgeID, org.Name, org.Slug = forgeID, name, slug
	return model.Org(org), m.renameOrg(model.Org(org))
}

func (m Resolver) renameOrg(org model.Org) error {
	if err := m.tx.UpdateForgeOrg(m.ctx, org.ForgeID, org.Name, org.Slug, org.ID); err != nil {
		return err
	}
	rows, err := m.tx.ReposInOrg(m.ctx, org.ID)
	if err != nil {
		return err
	}
	for _, row := range rows {
		_, path, _ := strings.Cut(row.Slug, "/")
		_, name, _ := strings.Cut(row.FullName, "/")
		row.Slug, row.FullName = org.Slug+"/"+path, org.Name+"/"+name
		if _, err := m.saveRepo(model.Repo(row)); err != nil {
			return err
		}
	}
	return nil
}

// Repo brings a repository up to a description from the given time, unless a
// later one has been met. It sets isLate for all that came with the description.
func (m *Resolver) Repo(r forge.Repo, at model.Time) (model.Repo, error) {
	row, err := db.OrZero(m.tx.RepoOnForge(m.ctx, m.connection.ID, r.ID))
	if err != nil {
		return model.Repo{}, err
	}
	known := model.Repo(row)
	seenAt, err := db.OrZero(m.tx.RepoSeenAt(m.ctx, known.ID))
	if err != nil {
		return known, err
	}
	if at = max(at, r.UpdatedAt); IsInFuture(at, m.tx.Now) {
		at = wholeSecond(m.tx.Now)
	}
	if m.isLate = at != 0 && at < seenAt; m.isLate {
		return known, nil
	}
	if at == 0 && known.IsPrivate { // an undated description may be an old one, so it opens nothing up
		r.IsPrivate = true
	}
	repo, err := m.described(known, r)
	if err == nil && repo != known {
		repo, err = m.saveRepo(repo)
	}
	if err == nil && at > seenAt {
		err = m.tx.SetRepoSeen(m.ctx, repo.ID, at)
	}
	return repo, err
}

func (m Resolver) described(repo model.Repo, r forge.Repo) (model.Repo, error) {
	switch {
	case r.IsPrivate:
		repo.PublicKinds = 0
	case r.MembersOnly != nil:
		repo.PublicKinds = model.AllKinds &^ *r.MembersOnly
	case repo.ID == 0 || repo.IsPrivate:
		repo.PublicKinds = model.AllKinds
	}
	repo.ConnectionID, repo.ForgeID, repo.IsPrivate = m.connection.ID, r.ID, r.IsPrivate
	repo.FullName, repo.ForgeURL = Text(r.FullName), cmp.Or(Link(r.URL), repo.ForgeURL)
	owner, name, _ := strings.Cut(repo.FullName, "/")
	org, err := m.Org(r.OwnerID, owner)
	repo.OrgID, repo.Slug = org.ID, org.Slug+"/"+pathSegment(name)
	return repo, err
}

// saveRepo moves aside any repository that had the name, until the forge says what that one is now called.
func (m Resolver) saveRepo(r model.Repo) (model.Repo, error) {
	if err := m.tx.VacateRepoSlug(m.ctx, r.Slug, r.ID); err != nil {
		return r, err
	}
	if r.ID != 0 {
		return r, m.tx.UpdateForgeRepo(m.ctx, db.UpdateForgeRepoParams{
			ID: r.ID, OrgID: r.OrgID, Slug: r.Slug, FullName: r.FullName,
			IsPrivate: r.IsPrivate, PublicKinds: r.PublicKinds, ForgeURL: r.ForgeURL,
		})
	}
	row, err := m.tx.InsertRepo(m.ctx, db.InsertRepoParams{
		OrgID: r.OrgID, ConnectionID: r.ConnectionID, ForgeID: r.ForgeID, Slug: r.Slug, FullName: r.FullName,
		IsPrivate: r.IsPrivate, PublicKinds: r.PublicKinds, ForgeURL: r.ForgeURL,
	})
	return model.Repo(row), err
}
