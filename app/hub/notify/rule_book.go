package notify

import (
	"context"
	"fmt"
	"slices"

	"belfry/app/filter"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// RuleBook is everyone's rules, kept in memory, since reading them for each event would cost
// more than the rest of that event. It belongs to the database's one writer.
type RuleBook struct {
	version int64
	people  map[model.UserID]Filters
	// Followers lists those who have a follow rule, in the order of their ids.
	Followers []model.UserID
}

// Filters is what one person matches events against.
type Filters struct {
	Rules     []rules.Rule
	PathViews []filter.Filter // of their saved views that ask about paths
	version   int64
}

// Of is one person's filters.
func (b *RuleBook) Of(user model.UserID) Filters { return b.people[user] }

// IsEmpty tells whether nobody has a rule or a saved view.
func (b *RuleBook) IsEmpty() bool { return len(b.people) == 0 }

// RuleBook gives the rules as a transaction sees them. It reads again only those of the people who have changed theirs.
func (s *Notifier) RuleBook(ctx context.Context, tx *db.Tx) (*RuleBook, error) {
	version, err := db.OrZero(tx.FilterVersion(ctx))
	if err != nil || version == s.book.version {
		return &s.book, model.Wrap(err, "check whether any rule has changed")
	}
	rows, err := tx.FilterVersions(ctx)
	if err != nil {
		return nil, fmt.Errorf("list who has rules: %w", err)
	}
	book := RuleBook{version: version, people: make(map[model.UserID]Filters, len(rows))}
	for _, row := range rows {
		filters := s.book.people[row.UserID]
		if filters.version != row.Version {
			if filters, err = filtersOf(ctx, tx.Queries, row); err != nil {
				return nil, err
			}
		}
		book.people[row.UserID] = filters
		if slices.ContainsFunc(filters.Rules, func(r rules.Rule) bool { return r.Action == model.Follow }) {
			book.Followers = append(book.Followers, row.UserID)
		}
	}
	s.book = book
	return &s.book, nil
}

func filtersOf(ctx context.Context, q *db.Queries, of db.FilterVersion) (filters Filters, err error) {
	if filters.Rules, err = RulesOf(ctx, q, of.UserID); err != nil {
		return filters, err
	}
	views, err := q.ViewsOfUser(ctx, of.UserID)
	for _, view := range views {
		if terms := filter.Of(view.Filter); terms.Uses(filter.Path) {
			filters.PathViews = append(filters.PathViews, terms)
		}
	}
	filters.version = of.Version
	return filters, model.Wrap(err, "list the views of user %d", of.UserID)
}

// RulesOf reads one person's rules, in their order.
func RulesOf(ctx context.Context, q *db.Queries, user model.UserID) ([]rules.Rule, error) {
	stored, err := storedRules(ctx, q, user)
	return rules.ListOf(stored), err
}
