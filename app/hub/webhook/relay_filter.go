package webhook

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"belfry/app/filter"
	"belfry/app/forge"
	"belfry/app/model"
	"belfry/app/relay"
	"belfry/db"
)

// A relay's filter goes only by what the forge's webhook says, so that nothing has to wait. A term is
// left out for an event that does not have what it asks about: base:main says nothing of a new label.

// checkRelayFilter refuses the terms that no forge's webhook could answer.
func checkRelayFilter(f filter.Filter) error {
	for _, term := range f {
		switch {
		case term.Key == filter.Event:
			return model.Invalid("filter", "event: is about Belfry's own events; choose a relay's in its list of events")
		case term.Key == filter.Team:
			return model.Invalid("filter", "team: does not work on a relay; take it out")
		case term.Key == filter.Is && slices.Contains(term.Values, filter.Failing):
			return model.Invalid("filter", "is:failing does not work on a relay; take it out")
		}
	}
	return nil
}

// byFilter leaves out the relays whose filters rule the webhook out.
func (r *Relayed) byFilter(ctx context.Context, tx *db.Tx, changes []forge.Change, rows []db.RelaysOfRow) ([]db.RelaysOfRow, error) {
	if !slices.ContainsFunc(rows, func(row db.RelaysOfRow) bool { return row.Filter != "" }) {
		return rows, nil
	}
	facts := relayFacts{Event: r.event}
	if i := slices.IndexFunc(changes, forge.Change.HasThread); i >= 0 {
		facts.thread = changes[i].Thread
	}
	// Someone may have marked the account as a bot here.
	actor, err := db.OrZero(tx.PersonOnForge(ctx, r.Connection.ID, r.event.Actor.ID))
	if err != nil {
		return nil, fmt.Errorf("read forge account %d: %w", r.event.Actor.ID, err)
	}
	facts.IsBot = facts.IsBot || actor.IsBot
	subject := facts.subject(r.Connection)
	return slices.DeleteFunc(rows, func(row db.RelaysOfRow) bool {
		return slices.DeleteFunc(filter.Of(row.Filter), facts.lacks).Match(&subject) == filter.No
	}), nil
}

// relayFacts is what a forge's webhook says. Its thread is empty unless Belfry itself uses the event.
type relayFacts struct {
	relay.Event
	thread forge.Thread
}

func (f relayFacts) base() string { return cmp.Or(f.Branch, f.thread.BaseBranch) }

func (f relayFacts) subject(connection model.Connection) filter.Subject {
	// org: is matched against the name of a repository, so an event without one gets any name in its organization.
	repo := cmp.Or(f.Repo.Name, f.Owner.Name+"/-")
	facts := &filter.Facts{
		Thread: model.Thread{
			Kind: f.thread.Kind, Ref: f.thread.Ref, Title: f.thread.Title, State: f.thread.State, IsDraft: f.thread.IsDraft,
			Labels: model.LabelsOf(f.thread.Labels), BaseBranch: f.base(), Repo: model.Repo{FullName: repo, Slug: connection.SlugOf(repo)},
		},
		Author: model.Person{Login: f.thread.Author.Login}, ForgeName: connection.Name, ForgeKind: connection.Kind,
	}
	if f.Paths != nil {
		facts.Paths = *f.Paths
	}
	return filter.Subject{Facts: facts, Event: f.Name, Actor: model.Person{Login: f.Actor.Name}, IsBot: f.IsBot}
}

// lacks tells whether the webhook does not say what a term asks about.
func (f relayFacts) lacks(term filter.Term) bool {
	switch term.Key {
	case filter.Forge:
		return false
	case filter.Repo:
		return f.Repo.Name == ""
	case filter.Org:
		return f.Owner.Name == ""
	case filter.Actor:
		return f.Actor.Name == ""
	case filter.Base:
		return f.base() == ""
	case filter.Path:
		return f.Paths == nil
	case filter.Author:
		return f.thread.Author.Login == ""
	case filter.Label:
		return f.thread.Labels == nil
	case filter.Is:
		if slices.Equal(term.Values, []string{filter.Bot}) {
			return f.Actor.Name == ""
		}
		return f.thread.Number == 0
	default:
		return f.thread.Number == 0
	}
}
