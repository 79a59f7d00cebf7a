package forge

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"belfry/app/forge/rest"
)

// Owner is the first segment of the repository's name.
func (r Repo) Owner() string {
	owner, _, _ := strings.Cut(r.FullName, "/")
	return owner
}

// Scope is what a survey is to read.
type Scope struct {
	Orgs  []string // an owner that turns out to be a person is passed over
	Repos []Repo
	// IsWhole adds every repository of the organizations, and the organization of every repository.
	IsWhole bool
}

// Survey is who belongs where on a forge, read in one go.
type Survey struct {
	Orgs  []Org
	Repos []Surveyed
	// Gone are the repositories that the forge denies having.
	Gone []Repo
	// Gaps say what the token may not read. What is known of that stands.
	Gaps []string
}

// Surveyed is a repository with its people.
type Surveyed struct {
	Repo
	Access
}

// Org finds an organization by its name.
func (s Survey) Org(name string) (Org, bool) {
	i := slices.IndexFunc(s.Orgs, func(org Org) bool { return strings.EqualFold(org.Name, name) })
	if i < 0 {
		return Org{}, false
	}
	return s.Orgs[i], true
}

type surveyor struct {
	Survey
	api       API
	isWhole   bool
	seenOrgs  map[string]bool
	seenRepos map[int64]bool
}

// TakeSurvey reads all of the scope, or fails. Only a refusal about one
// organization or repository is no failure, for it would never end.
func TakeSurvey(ctx context.Context, api API, scope Scope) (Survey, error) {
	s := surveyor{api: api, isWhole: scope.IsWhole, seenOrgs: map[string]bool{}, seenRepos: map[int64]bool{}}
	for _, name := range scope.Orgs {
		if err := s.readOrg(ctx, name); err != nil {
			return Survey{}, err
		}
	}
	for _, repo := range scope.Repos {
		if err := s.findRepo(ctx, repo); err != nil {
			return Survey{}, err
		}
	}
	return s.Survey, nil
}

// gap notes a refusal, and passes on any other error.
func (s *surveyor) gap(subject string, err error) error {
	if !rest.Is(err, rest.Forbidden, rest.Missing) {
		return err
	}
	s.Gaps = append(s.Gaps, fmt.Sprintf("%s: %v", subject, err))
	return nil
}

func (s *surveyor) readOrg(ctx context.Context, name string) error {
	if s.seenOrgs[strings.ToLower(name)] {
		return nil
	}
	s.seenOrgs[strings.ToLower(name)] = true
	org, err := s.api.Org(ctx, name)
	switch {
	case org.ID == 0 && rest.Is(err, rest.Missing):
		return nil
	case err != nil:
		return s.gap(name, err)
	case slices.ContainsFunc(s.Orgs, func(read Org) bool { return read.ID == org.ID }):
		return nil // under a former name
	}
	s.Orgs = append(s.Orgs, org)
	if !s.isWhole {
		return nil
	}
	repos, err := s.api.Repos(ctx, org.Name)
	if err != nil {
		return s.gap(name, err)
	}
	for _, repo := range repos {
		if err := s.readRepo(ctx, repo); err != nil {
			return err
		}
	}
	return nil
}

// findRepo goes by the id, since the name may be another repository's by now.
func (s *surveyor) findRepo(ctx context.Context, known Repo) error {
	if s.seenRepos[known.ID] {
		return nil
	}
	repo, err := s.api.Repo(ctx, known.ID)
	if rest.Is(err, rest.Missing) {
		s.seenRepos[known.ID], s.Gone = true, append(s.Gone, known)
		return nil
	}
	if err != nil {
		return s.gap(known.FullName, err)
	}
	if s.isWhole {
		if err := s.readOrg(ctx, repo.Owner()); err != nil {
			return err
		}
	}
	return s.readRepo(ctx, repo)
}

func (s *surveyor) readRepo(ctx context.Context, repo Repo) error {
	if s.seenRepos[repo.ID] {
		return nil
	}
	s.seenRepos[repo.ID] = true
	access, err := s.api.Access(ctx, repo)
	if err != nil {
		return s.gap(repo.FullName, err)
	}
	access.Readers = merged(access.Readers)
	s.Repos = append(s.Repos, Surveyed{Repo: repo, Access: access})
	return nil
}

// merged lists each reader once, with all that their ways in allow.
func merged(readers []Reader) []Reader {
	var once []Reader
	at := map[int64]int{}
	for _, r := range readers {
		if i, ok := at[r.ID]; ok {
			r = Reader{Person: r.Person, Kinds: r.Kinds | once[i].Kinds, IsAdmin: r.IsAdmin || once[i].IsAdmin, IsTrusted: r.IsTrusted || once[i].IsTrusted}
			once[i] = r
		} else if r.Kinds != 0 {
			at[r.ID], once = len(once), append(once, r)
		}
	}
	return once
}
