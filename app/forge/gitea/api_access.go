package gitea

import (
	"context"
	"strings"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

type teamRights struct {
	team
	Permission string            `json:"permission"`
	Units      map[string]string `json:"units_map"`
}

var unitKinds = map[string]model.ThreadKind{"repo.issues": model.Issue, "repo.pulls": model.Pull, "repo.releases": model.Release}

func administers(permission string) bool { return permission == "admin" || permission == "owner" }

func (t teamRights) kinds() model.ThreadKinds {
	if administers(t.Permission) {
		return model.AccessKinds
	}
	var kinds model.ThreadKinds
	for unit, kind := range unitKinds {
		if mode := t.Units[unit]; mode != "" && mode != "none" {
			kinds |= model.ThreadKinds(kind)
		}
	}
	return kinds
}

// Readers implements forge.API.
func (a *API) Readers(ctx context.Context, repo forge.Repo) ([]forge.Reader, error) {
	direct, err := a.collaborators(ctx, repo)
	if err != nil {
		return nil, err
	}
	throughOwner, err := a.ownersReaders(ctx, repo)
	if err != nil {
		return nil, err
	}
	return append(direct, throughOwner...), nil
}

// Watchers implements forge.API.
func (a *API) Watchers(ctx context.Context, repo forge.Repo) ([]forge.Person, error) {
	return a.people(ctx, repoPath(repo)+"/subscribers")
}

func (a *API) collaborators(ctx context.Context, repo forge.Repo) ([]forge.Reader, error) {
	people, err := a.people(ctx, repoPath(repo)+"/collaborators")
	if err != nil {
		return nil, err
	}
	var readers []forge.Reader
	for _, p := range people {
		rights, err := rest.Get[teamRights](ctx, a.client, repoPath(repo)+rest.Path("/collaborators/%s/permission", p.Login))
		// Only a repository's administrators may ask who else is one.
		if err != nil && !rest.Is(err, rest.Forbidden, rest.Missing) {
			return nil, err
		}
		readers = append(readers, forge.Reader{Person: p, Kinds: model.AccessKinds, IsAdmin: administers(rights.Permission), IsTrusted: true})
	}
	return readers, nil
}

// ownersReaders are the members of the repository's teams, or else the person who owns it.
func (a *API) ownersReaders(ctx context.Context, repo forge.Repo) ([]forge.Reader, error) {
	teams, err := rest.Get[[]teamRights](ctx, a.client, repoPath(repo)+"/teams")
	if rest.Is(err, rest.Inapplicable) {
		login, _, _ := strings.Cut(repo.FullName, "/")
		return []forge.Reader{{Person: forge.Person{ID: repo.OwnerID, Login: login}, Kinds: model.AccessKinds, IsAdmin: true, IsTrusted: true}}, nil
	}
	if rest.UnlessMissing(err) != nil {
		return nil, err
	}
	var readers []forge.Reader
	for _, t := range teams {
		members, err := a.teamMembers(ctx, t.ID)
		if err != nil {
			return nil, err
		}
		for _, p := range members {
			readers = append(readers, forge.Reader{Person: p, Kinds: t.kinds(), IsAdmin: administers(t.Permission), IsTrusted: true})
		}
	}
	return readers, nil
}
