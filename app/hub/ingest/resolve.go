package ingest

import (
	"cmp"
	"context"
	"hash/crc32"
	"net/url"
	"strings"

	"belfry/app/forge"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/rules"
	"belfry/db"
)

// Resolver turns what one forge describes into Belfry's rows, which are keyed
// by the forge's ids and made when first met.
type Resolver struct {
	ctx        context.Context
	tx         *db.Tx
	connection model.Connection
	// isLate is set for a description older than one already met: its names may be out of date.
	isLate bool
}

// NewResolver makes a resolver for one connection, inside one transaction.
func NewResolver(ctx context.Context, tx *db.Tx, connection model.Connection) Resolver {
	return Resolver{ctx: ctx, tx: tx, connection: connection}
}

// Person gives nobody for nobody, as when a payload has no sender.
func (m Resolver) Person(p forge.Person) (model.Person, error) {
	p.Login = Text(p.Login)
	if p.ID == 0 {
		if p.Login == "" {
			return model.Person{}, nil
		}
		if row, err := m.tx.PersonByLogin(m.ctx, p.Login, m.connection.ID); !db.Missing(err) {
			return model.Person(row), err
		}
		// An old GitLab gave no id. A number that no forge uses keeps the name for sentences.
		p.ID = -1<<33 + int64(crc32.ChecksumIEEE([]byte(p.Login)))
	}
	row, err := db.OrZero(m.tx.PersonOnForge(m.ctx, m.connection.ID, p.ID))
	if err != nil {
		return model.Person{}, err
	}
	if m.isLate {
		p.Login = cmp.Or(row.Login, p.Login)
	}
	p.Login, p.IsBot = cmp.Or(p.Login, row.Login), p.IsBot || row.IsBot
	if row.ID != 0 && p.Login == row.Login && p.IsBot == row.IsBot {
		return model.Person(row), nil
	}
	// A login that passes to another account must stop calling on the one that had it.
	if err := m.tx.VacateLogin(m.ctx, m.connection.ID, p.Login, p.ID); err != nil {
		return model.Person{}, err
	}
	row, err = m.tx.SaveForgePerson(m.ctx, m.connection.ID, p.ID, p.Login, p.IsBot)
	return model.Person(row), err
}

func (m Resolver) people(described []forge.Person) ([]model.Person, error) {
	var people []model.Person
	for _, p := range described {
		person, err := m.Person(p)
		if err != nil {
			return nil, err
		}
		if person.ID != 0 {
			people = append(people, person)
		}
	}
	return people, nil
}

// Team finds a team of an organization, and follows a change of its name.
func (m Resolver) Team(org model.OrgID, t forge.Team) (model.Team, error) {
	name := Text(t.Name)
	if err := m.tx.RenameForgeTeam(m.ctx, name, org, t.ID); err != nil {
		return model.Team{}, err
	}
	row, err := m.tx.EnsureTeam(m.ctx, org, t.ID, name)
	return model.Team(row), err
}

// Text is a forge's title or name on one line, cut to the limit.
func Text(text string) string { return rules.Shorten(input.OneLine(text), model.MaxTitle) }

const maxForgeLink = 2048

// Link is a link from a payload, or nothing unless it is http or https.
func Link(link string) string {
	u, err := url.Parse(strings.TrimSpace(link))
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" || len(link) > maxForgeLink {
		return ""
	}
	return u.String()
}
