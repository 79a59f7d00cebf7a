package connection

import (
	"cmp"
	"context"
	"slices"

	"belfry/app/forge"
	"belfry/app/hub/ingest"
	"belfry/app/model"
	"belfry/db"
)

// surveyWriter writes one survey. Most surveys change nothing, so it writes only what differs.
type surveyWriter struct {
	ingest.Resolver
	ctx        context.Context
	tx         *db.Tx
	connection model.Connection
	// known holds each account that was met, since most are in many lists.
	known map[int64]model.PersonID
}

// storeSurvey is one transaction: access changes whole or not at all.
func (s *syncRun) storeSurvey(tx *db.Tx) error {
	st := surveyWriter{Resolver: ingest.NewResolver(s.ctx, tx, s.connection), ctx: s.ctx, tx: tx, connection: s.connection, known: map[int64]model.PersonID{}}
	// A repository that is new to Belfry has been watched since the last whole survey.
	var newsAt model.Time
	err := changeSync(s.ctx, tx, s.connection.ID, func(row *db.Sync) {
		newsAt = cmp.Or(row.ForgeAt, s.token.Now)
		if s.isFull || row.ForgeAt == 0 {
			row.ForgeAt = s.token.Now
		}
	})
	if err != nil {
		return err
	}
	for _, org := range s.survey.Orgs {
		if err := st.storeOrg(org); err != nil {
			return err
		}
	}
	for _, repo := range s.survey.Repos {
		if err := st.storeRepo(repo, s.token.Now, newsAt); err != nil {
			return err
		}
	}
	for _, repo := range s.survey.Unread {
		if _, err := st.describe(repo, s.token.Now); err != nil {
			return err
		}
	}
	for _, repo := range s.survey.Gone {
		if err := st.closeRepo(repo); err != nil {
			return err
		}
		s.survey.Gaps = append(s.survey.Gaps, repo.FullName+": it is deleted or hidden from the token, so only administrators can read it")
	}
	if !s.isFull {
		return nil
	}
	return s.storeAdmissions(st)
}

func (st surveyWriter) ids(people []forge.Person) ([]model.PersonID, error) {
	ids := make([]model.PersonID, len(people))
	for i, p := range people {
		if st.known[p.ID] == 0 {
			person, err := st.Person(p)
			if err != nil {
				return nil, err
			}
			st.known[p.ID] = person.ID
		}
		ids[i] = st.known[p.ID]
	}
	return ids, nil
}

// storeList makes a stored list of people equal to the forge's.
func (st surveyWriter) storeList(stored []model.PersonID, listed []forge.Person, add, remove func(model.PersonID) error) error {
	wanted, err := st.ids(listed)
	if err != nil {
		return err
	}
	isWanted := make(map[model.PersonID]bool, len(stored))
	for _, id := range stored {
		isWanted[id] = false
	}
	for _, id := range wanted {
		if _, isStored := isWanted[id]; !isStored && id != 0 {
			if err := add(id); err != nil {
				return err
			}
		}
		isWanted[id] = true
	}
	for _, id := range stored {
		if isWanted[id] {
			continue
		}
		if err := remove(id); err != nil {
			return err
		}
	}
	return nil
}

func (st surveyWriter) storeOrg(surveyed forge.Org) error {
	org, err := st.Org(surveyed.ID, ingest.Text(surveyed.Name))
	if err != nil {
		return err
	}
	admins, err := st.tx.SyncedOrgAdmins(st.ctx, org.ID)
	if err != nil {
		return err
	}
	err = st.storeList(admins, surveyed.Admins,
		func(p model.PersonID) error { return st.tx.AddOrgAdmin(st.ctx, org.ID, p) },
		func(p model.PersonID) error { return st.tx.DeleteOrgAdmin(st.ctx, org.ID, p) })
	if err != nil {
		return err
	}
	teams, err := st.tx.TeamsInOrg(st.ctx, org.ID)
	if err != nil {
		return err
	}
	for _, team := range teams {
		if slices.ContainsFunc(surveyed.Teams, func(r forge.Roster) bool { return r.ID == team.ForgeID }) {
			continue
		}
		if err := st.tx.DeleteSyncedTeam(st.ctx, team.ID); err != nil {
			return err
		}
	}
	for _, roster := range surveyed.Teams {
		if err := st.storeTeam(org.ID, roster); err != nil {
			return err
		}
	}
	return nil
}

func (st surveyWriter) storeTeam(org model.OrgID, roster forge.Roster) error {
	team, err := st.Team(org, roster.Team)
	if err != nil {
		return err
	}
	members, err := st.tx.SyncedTeamMembers(st.ctx, team.ID)
	if err != nil {
		return err
	}
	return st.storeList(members, roster.Members,
		func(p model.PersonID) error { return st.tx.AddTeamMember(st.ctx, team.ID, p) },
		func(p model.PersonID) error { return st.tx.RemoveTeamMember(st.ctx, team.ID, p) })
}

func (st surveyWriter) describe(described forge.Repo, readAt model.Time) (model.RepoID, error) {
	resolver := st.Resolver // A late name for the repository does not make its readers' names late.
	if err := resolver.Restrict(forge.Change{Repo: described}); err != nil {
		return 0, err
	}
	repo, err := resolver.Repo(described, readAt)
	return repo.ID, err
}

func (st surveyWriter) findRepo(surveyed forge.Surveyed, readAt model.Time) (model.RepoID, error) {
	if surveyed.HasDescription {
		return st.describe(surveyed.Repo, readAt)
	}
	stored, err := st.tx.RepoOnForge(st.ctx, st.connection.ID, surveyed.ID)
	if db.Missing(err) { // Then it is as the webhook that waits for it said.
		return st.describe(surveyed.Repo, 0)
	}
	return stored.ID, err
}

func (st surveyWriter) storeRepo(surveyed forge.Surveyed, readAt, newsAt model.Time) error {
	repo, err := st.findRepo(surveyed, readAt)
	if err == nil {
		err = st.tx.AddSyncedRepo(st.ctx, repo, newsAt)
	}
	if err == nil && surveyed.HasReaders {
		err = st.storeGrants(repo, surveyed.Readers)
	}
	if err == nil && surveyed.HasWatchers {
		err = st.storeWatchers(repo, surveyed.Watchers)
	}
	return err
}

// closeRepo keeps a repository that the forge denies having, for the token may be at fault, and lets nobody in.
func (st surveyWriter) closeRepo(gone forge.Repo) error {
	repo, err := st.tx.CloseRepo(st.ctx, st.connection.ID, gone.ID)
	if db.Missing(err) {
		return nil
	}
	if err != nil {
		return err
	}
	return st.storeGrants(repo, nil)
}

func (st surveyWriter) storeWatchers(repo model.RepoID, listed []forge.Person) error {
	watchers, err := st.tx.SyncedWatchers(st.ctx, repo)
	if err != nil {
		return err
	}
	return st.storeList(watchers, listed,
		func(p model.PersonID) error { return st.tx.AddForgeWatch(st.ctx, repo, p) },
		func(p model.PersonID) error { return st.tx.DeleteForgeWatch(st.ctx, repo, p) })
}

func (st surveyWriter) storeGrants(repo model.RepoID, readers []forge.Reader) error {
	ids, err := st.ids(model.Map(readers, func(r forge.Reader) forge.Person { return r.Person }))
	if err != nil {
		return err
	}
	stored, err := st.tx.SyncedGrants(st.ctx, repo)
	if err != nil {
		return err
	}
	left := make(map[model.PersonID]db.Grant, len(stored))
	for _, grant := range stored {
		left[grant.PersonID] = grant
	}
	for i, reader := range readers {
		grant := db.Grant{RepoID: repo, PersonID: ids[i], Permission: model.Read, Kinds: reader.Kinds, HasConfidential: reader.IsTrusted}
		if reader.IsAdmin {
			grant.Permission = model.Admin
		}
		if ids[i] != 0 && left[ids[i]] != grant {
			if err := st.tx.SetGrant(st.ctx, db.SetGrantParams(grant)); err != nil {
				return err
			}
		}
		delete(left, ids[i])
	}
	for person := range left {
		if err := st.tx.DeleteGrant(st.ctx, repo, person); err != nil {
			return err
		}
	}
	return nil
}
