package inbox

import (
	"context"
	"fmt"
	"path"
	"strings"

	"belfry/app/filter"
	"belfry/app/model"
	"belfry/db"
)

const maxReposForSuggestions = 200

// Suggest offers keys or values for the term that someone is typing. It names only what they may read.
func (s *Inboxes) Suggest(ctx context.Context, user model.User, caret filter.Caret, isPersonal bool) ([]filter.Suggestion, error) {
	names, err := s.namesFor(ctx, user, caret)
	if err != nil {
		return nil, fmt.Errorf("list the values of %q for user %d: %w", caret.Key, user.ID, err)
	}
	return caret.Suggest(names, isPersonal), nil
}

func (s *Inboxes) namesFor(ctx context.Context, user model.User, caret filter.Caret) ([]string, error) {
	switch caret.Key {
	case filter.Team:
		teams, err := s.db.TeamNamesOf(ctx, user.ID)
		return teams, model.Wrap(err, "list their teams")
	case filter.Repo:
		return s.repoNames(ctx, user, caret.Typed)
	case filter.Org:
		repos, err := s.repoNames(ctx, user, caret.Typed)
		return model.Map(repos, path.Dir), err
	case filter.Forge:
		forges, err := s.db.NamesInThreads(ctx, user.ID, caret.Key, "")
		return append(linesOf(forges), filter.LocalForge), err
	case filter.Author, filter.Actor, filter.Label, filter.Base, filter.Path:
		names, err := s.db.NamesInThreads(ctx, user.ID, caret.Key, caret.Typed)
		return linesOf(names), err
	default:
		return nil, nil
	}
}

func linesOf(texts []string) []string { return strings.Split(strings.Join(texts, "\n"), "\n") }

// repoNames has the repositories with recent threads first.
func (s *Inboxes) repoNames(ctx context.Context, user model.User, typed string) ([]string, error) {
	names, err := s.db.NamesInThreads(ctx, user.ID, filter.Repo, "")
	if err != nil {
		return nil, fmt.Errorf("list the repositories of recent threads: %w", err)
	}
	repos, err := s.db.ReposByName(ctx, db.ReposByNameParams{UserID: user.ID, Search: typed, Size: maxReposForSuggestions})
	return append(names, model.Map(repos, func(repo db.Repo) string { return repo.FullName })...), err
}
