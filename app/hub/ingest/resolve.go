package ingest

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// Resolver finds Belfry's row for a person, team, organization or repository that a forge
// describes, and creates the row if there is none. Rows are keyed by the forge's ids, because
// names change and can pass from one owner to another.
type Resolver struct {
	ctx        context.Context
	tx         *db.Tx
	connection model.Connection
	// isLate is set by Repo when a newer description of the repository has been stored. The
	// names that came with the older one may be out of date, so they rename no person or
	// organization.
	isLate bool
	// isPersonal is set if the descriptions come from someone's own token.
	isPersonal bool
}

// NewResolver makes a resolver for one connection, inside one transaction.
func NewResolver(ctx context.Context, tx *db.Tx, connection model.Connection) Resolver {
	return Resolver{ctx: ctx, tx: tx, connection: connection}
}

// Person finds or creates a person, and follows a change of their login. It returns the zero
// person for an empty description, as when a webhook has no sender.
func (r Resolver) Person(p forge.Person) (model.Person, error) {
	p.Login = CleanText(p.Login)
	if p.ID == 0 {
		if p.Login == "" {
			return model.Person{}, nil
		}
		// Old versions of GitLab give only the login.
		if row, err := r.tx.PersonByLogin(r.ctx, p.Login, r.connection.ID); !db.Missing(err) {
			return model.Person(row), model.Wrap(err, "read the person with the login %q", p.Login)
		}
		// A notification can name only someone who has a row, and a row needs a forge id. This
		// one is made from the login.
		p.ID = firstMadeUpID + int64(crc32.ChecksumIEEE([]byte(p.Login)))
	}
	row, err := db.OrZero(r.tx.PersonOnForge(r.ctx, r.connection.ID, p.ID))
	if err != nil {
		return model.Person{}, fmt.Errorf("read forge account %d: %w", p.ID, err)
	}
	if r.isLate {
		p.Login = cmp.Or(row.Login, p.Login)
	}
	person := model.Person(row)
	if p.Login = cmp.Or(p.Login, row.Login); row.ID == 0 || p.Login != row.Login {
		if person, err = r.savePerson(p); err != nil {
			return model.Person{}, err
		}
	}
	if p.IsBot {
		return r.recordForgeBot(person)
	}
	return person, nil
}

// savePerson stores a new person, or a new login.
func (r Resolver) savePerson(p forge.Person) (model.Person, error) {
	if err := r.passOnBotMark(p.Login); err != nil {
		return model.Person{}, err
	}
	// If another account used to have this login, a mention of it must no longer reach that one.
	if err := r.tx.VacateLogin(r.ctx, r.connection.ID, p.Login, p.ID); err != nil {
		return model.Person{}, fmt.Errorf("free the login for forge account %d: %w", p.ID, err)
	}
	row, err := r.tx.SaveForgePerson(r.ctx, r.connection.ID, p.ID, p.Login, p.IsBot)
	if err != nil {
		return model.Person{}, fmt.Errorf("save forge account %d: %w", p.ID, err)
	}
	return r.takeBotMark(model.Person(row))
}

func (r Resolver) people(described []forge.Person) ([]model.Person, error) {
	var people []model.Person
	for _, p := range described {
		person, err := r.Person(p)
		if err != nil {
			return nil, err
		}
		if person.ID != 0 {
			people = append(people, person)
		}
	}
	return people, nil
}

// Team finds or creates a team of an organization, and follows a change of its name.
func (r Resolver) Team(org model.OrgID, t forge.Team) (model.Team, error) {
	name := CleanText(t.Name)
	if err := r.tx.RenameForgeTeam(r.ctx, name, org, t.ID); err != nil {
		return model.Team{}, fmt.Errorf("rename forge team %d to %q: %w", t.ID, name, err)
	}
	row, err := r.tx.EnsureTeam(r.ctx, org, t.ID, name, r.isPersonal)
	return model.Team(row), model.Wrap(err, "save the team %q", name)
}
