package inbox

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"belfry/app/filter"
	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/db"
)

// Of a thread's labels, and of its top folders, this many are offered.
const maxOfferedValues = 8

// RuleTerms offers the terms that match a thread, for someone who may read it and wants a rule from it.
func (s *Inboxes) RuleTerms(ctx context.Context, user model.User, id model.ThreadID) (offer model.RuleTerms, err error) {
	thread, err := access.ThreadFor(ctx, s.db.Queries, user, id)
	if err != nil {
		return offer, err
	}
	facts, err := s.db.Facts(ctx, thread)
	if err != nil {
		return offer, fmt.Errorf("read the facts of thread %d: %w", id, err)
	}
	actor, err := db.OrZero(s.db.ActorOfLine(ctx, id, user.ID))
	if err != nil {
		return offer, fmt.Errorf("read who acted last on thread %d: %w", id, err)
	}
	offer = ruleTermsOf(facts, model.Person(actor))
	if facts.Paths.Age != model.PathsCurrent {
		lack, err := s.wantNewPaths(ctx, []model.Thread{thread})
		offer.AwaitsPaths = lack.Coming > 0
		return offer, err
	}
	return offer, nil
}

// ruleTermsOf chooses the repository, and the bot that has made the noise. Without one it chooses the kind, and a label or the only folder.
func ruleTermsOf(facts *filter.Facts, actor model.Person) model.RuleTerms {
	thread, folders := facts.Thread, topFolders(facts.Paths)
	offer, isByBot := model.RuleTerms{Thread: thread}, facts.Author.IsBot || actor.IsBot
	add := func(key filter.Key, value string, isChosen bool) {
		term := string(key) + ":" + filter.Quote(filter.Clean(value))
		if _, err := filter.Parse("", term); err != nil { // The value is empty, or cannot be written.
			return
		}
		if offer.Terms = append(offer.Terms, term); isChosen {
			offer.Filter = strings.TrimSpace(offer.Filter + " " + term)
		}
	}
	add(filter.Repo, thread.Repo.FullName, true)
	for name, kind := range filter.ThreadKinds {
		if kind == thread.Kind {
			add(filter.Is, name, !isByBot)
		}
	}
	if thread.IsDraft {
		add(filter.Is, filter.Draft, false)
	}
	add(filter.Author, facts.Author.Login, facts.Author.IsBot)
	if actor.ID != facts.Author.ID {
		add(filter.Actor, actor.Login, actor.IsBot && !facts.Author.IsBot)
	}
	labels := thread.Labels.Names()
	for i, label := range labels[:min(len(labels), maxOfferedValues)] {
		add(filter.Label, label, !isByBot && i == 0)
	}
	add(filter.Base, thread.BaseBranch, false)
	for _, folder := range folders[:min(len(folders), maxOfferedValues)] {
		add(filter.Path, folder+"/**", !isByBot && len(labels) == 0 && len(folders) == 1)
	}
	return offer
}

// topFolders lists the folder with the most changed files first.
func topFolders(paths model.ChangedPaths) (folders []string) {
	files := map[string]int{}
	for _, path := range paths.List() {
		if folder, _, isInFolder := strings.Cut(path, "/"); isInFolder && folder != "" {
			if files[folder]++; files[folder] == 1 {
				folders = append(folders, folder)
			}
		}
	}
	slices.SortStableFunc(folders, func(a, b string) int { return files[b] - files[a] })
	return folders
}
