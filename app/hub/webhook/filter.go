package webhook

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"belfry/app/filter"
	"belfry/app/model"
	"belfry/db"
)

// parseFilter gives a webhook's filter as it is stored.
func parseFilter(text string, isRelay bool) (string, error) {
	f, err := filter.Parse("filter", text)
	if term := f.PersonalTerm(); term != "" {
		return "", model.Invalid("filter", "%s is about one person's inbox, and a webhook has none; take it out", model.Quote(term))
	}
	if err == nil && isRelay {
		err = checkRelayFilter(f)
	}
	return filter.Clean(text), err
}

// byFilter sorts webhooks into those that get an event now and those for which it waits for its paths, and leaves out the rest.
// If the paths cannot settle it, because they are cut or cannot be read, a webhook gets the event.
func byFilter(ctx context.Context, tx *db.Tx, event model.Event, hooks []subscriber) (now, later []subscriber, err error) {
	if !slices.ContainsFunc(hooks, func(hook subscriber) bool { return hook.Filter != "" }) {
		return hooks, nil, nil
	}
	facts, err := tx.Facts(ctx, event.Thread)
	if err != nil {
		return nil, nil, fmt.Errorf("read the facts of thread %d: %w", event.Thread.ID, err)
	}
	subject := facts.OfEvent(event)
	subject.Teams = teamsNamedBy(event)
	for _, hook := range hooks {
		switch filter.Of(hook.Filter).Match(&subject) {
		case filter.Yes:
			now = append(now, hook)
		case filter.Maybe:
			later = append(later, hook)
		case filter.No:
		}
	}
	if len(later) == 0 {
		return now, nil, nil
	}
	if areComing, err := hurryPaths(ctx, tx, event.Thread); !areComing || err != nil {
		return append(now, later...), nil, err
	}
	return now, later, nil
}

// hurryPaths has the paths of pull requests read ahead of others, and tells whether any are on their way.
func hurryPaths(ctx context.Context, tx *db.Tx, pulls ...model.Thread) (anyComing bool, err error) {
	for _, pull := range pulls {
		areComing, err := tx.WantPaths(ctx, pull)
		if err == nil && areComing {
			anyComing, err = true, tx.HurryPathRead(ctx, pull.ID)
		}
		if err != nil {
			return false, fmt.Errorf("ask for the paths of thread %d: %w", pull.ID, err)
		}
	}
	return anyComing, nil
}

// teamsNamedBy lists the teams that an event asks or mentions. One of another organization keeps that name before its own.
func teamsNamedBy(event model.Event) []string {
	org, _, _ := strings.Cut(strings.ToLower(event.Thread.Repo.FullName), "/")
	teams := slices.Clone(event.Details.Teams)
	for _, name := range event.Details.Mentions {
		if strings.Contains(name, "/") {
			teams = append(teams, strings.TrimPrefix(name, org+"/"))
		}
	}
	return teams
}
