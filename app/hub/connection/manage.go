package connection

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"belfry/app/hub/access"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// Input is a forge to be connected. Without a secret one is made, and
// without an address it is github.com or gitlab.com.
type Input struct {
	Name, Kind, URL, Secret, Token string
	// KeepsExcerpts is true unless it is given.
	KeepsExcerpts *bool
}

// Forge is the kind and the address that were typed.
func (in Input) Forge() (model.Connection, error) {
	if input.Keyword(in.Kind) == "forgejo" {
		in.Kind = string(model.Gitea)
	}
	kind, err := input.Choose("kind", in.Kind, model.GitHub, model.Gitea, model.GitLab)
	if err != nil {
		return model.Connection{}, err
	}
	address, err := input.ParseForgeURL(cmp.Or(strings.TrimSpace(in.URL), forgeKinds[kind].publicURL))
	return model.Connection{Kind: kind, URL: address}, err
}

// ParseName checks a new connection's name.
func ParseName(field, text string) (string, error) {
	name, err := input.ParseName(field, text)
	if err == nil && input.Keyword(name) == "new" {
		return "", model.Invalid(field, "%q is a word that Belfry's own addresses use; choose another", name)
	}
	return name, err
}

// CreateConnection connects a forge.
func (f *Forges) CreateConnection(ctx context.Context, in Input) (model.Connection, error) {
	return db.Writing(ctx, f.db, func(tx *db.Tx) (model.Connection, error) { return Create(ctx, tx, f.keys, in) })
}

// Create is CreateConnection as a part of a transaction.
func Create(ctx context.Context, tx *db.Tx, keys access.Keys, in Input) (model.Connection, error) {
	typed, err := in.Forge()
	if err != nil {
		return model.Connection{}, err
	}
	name, err := ParseName("name", in.Name)
	if err != nil {
		return model.Connection{}, err
	}
	if _, err := tx.ConnectionByName(ctx, name); !db.Missing(err) {
		return model.Connection{}, db.OrTaken(err, "name", name)
	}
	row, err := tx.InsertConnection(ctx, db.InsertConnectionParams{
		Name: name, Kind: typed.Kind, URL: typed.URL, CreatedAt: tx.Now, IsKeepingExcerpts: in.KeepsExcerpts == nil || *in.KeepsExcerpts,
		Secret: keys.Seal(cmp.Or(strings.TrimSpace(in.Secret), rand.Text())), Token: keys.Seal(strings.TrimSpace(in.Token)),
	})
	if err != nil {
		return model.Connection{}, fmt.Errorf("create connection %s: %w", name, err)
	}
	connection := row.Model()
	if !connection.HasToken {
		return connection, nil
	}
	return connection, restartSync(ctx, tx, connection.ID)
}

func connectionNamed(ctx context.Context, q *db.Queries, name string) (db.Connection, error) {
	row, err := q.ConnectionByName(ctx, name)
	return row, db.OrNotFound(err, "connection "+model.Quote(name))
}

// Connection finds a connection by its name, in any letter case.
func (f *Forges) Connection(ctx context.Context, name string) (model.Connection, error) {
	row, err := connectionNamed(ctx, f.db.Queries, name)
	if err != nil {
		return model.Connection{}, err
	}
	return row.Model(), nil
}

// ConnectionSecret is the secret that the forge's webhook must be given.
func (f *Forges) ConnectionSecret(ctx context.Context, name string) (string, error) {
	row, err := connectionNamed(ctx, f.db.Queries, name)
	if err != nil {
		return "", err
	}
	return f.keys.Unseal(row.Secret)
}

// Connections lists all connections, newest first.
func (f *Forges) Connections(ctx context.Context) ([]model.ConnectionSummary, error) {
	rows, err := f.db.ConnectionSummaries(ctx)
	if err != nil {
		return nil, fmt.Errorf("list the connections: %w", err)
	}
	return model.Map(rows, func(row db.ConnectionSummariesRow) model.ConnectionSummary {
		return model.ConnectionSummary{Connection: row.Connection.Model(), Repos: row.Repos, Linked: row.Linked, OwnTokens: row.OwnTokens, LastEventAt: model.Time(row.LastEvent)}
	}), nil
}
