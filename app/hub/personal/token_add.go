package personal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/publicsuffix"

	"belfry/app/forge"
	"belfry/app/hub/connection"
	"belfry/app/hub/ingest"
	"belfry/app/model"
	"belfry/db"
)

// TokenInput is a person's own token, and the name of the connection that it is for. With Kind and URL
// an administrator connects a new forge in the same step, and then the name may be left out.
type TokenInput struct {
	Connection, Token, Kind, URL string
}

var tokenShape = regexp.MustCompile(`^[!-~]{1,1000}$`)

// AddOwnToken checks a token with its forge, links the account that it belongs to, and starts its first poll. It
// replaces the person's token for that forge, and goes on where that one stopped if both are of one account.
func (s *Tokens) AddOwnToken(ctx context.Context, user model.User, in TokenInput) (model.ForgeToken, error) {
	target, err := forgeOf(ctx, s.db.Queries, user, in)
	if err != nil {
		return model.ForgeToken{}, err
	}
	secret := strings.TrimSpace(in.Token)
	account, err := s.checkToken(ctx, target, secret)
	if err != nil {
		return model.ForgeToken{}, err
	}
	return db.Writing(ctx, s.db, func(tx *db.Tx) (model.ForgeToken, error) {
		// It may have been connected or changed while the forge was asked.
		conn, err := forgeOf(ctx, tx.Queries, user, in)
		if err == nil && conn.ID == 0 {
			conn, err = connection.Create(ctx, tx, s.keys, connection.Input{Name: conn.Name, Kind: string(conn.Kind), URL: conn.URL})
		}
		if err != nil {
			return model.ForgeToken{}, err
		}
		if conn.URL != target.URL {
			return model.ForgeToken{}, model.Invalid("connection", "has just been given another address; try again")
		}
		if err := s.saveToken(ctx, tx, user, conn, secret, account); err != nil {
			return model.ForgeToken{}, err
		}
		return tokenOn(ctx, tx.Queries, user, conn.Name)
	})
}

// forgeOf finds the connection that a token is for. One that has yet to be created has no id.
func forgeOf(ctx context.Context, q *db.Queries, user model.User, in TokenInput) (model.Connection, error) {
	name := strings.TrimSpace(in.Connection)
	named, err := db.OrZero(q.ConnectionByName(ctx, name))
	switch {
	case err != nil:
		return model.Connection{}, fmt.Errorf("read the connection %q: %w", name, err)
	case strings.TrimSpace(in.Kind+in.URL) != "":
		return describedForge(ctx, q, user, connection.Input{Name: name, Kind: in.Kind, URL: in.URL}, named)
	case name == "":
		return model.Connection{}, model.Invalid("connection", "is required")
	case named.ID == 0:
		return model.Connection{}, model.Invalid("connection", "there is no connection %s; an administrator can add a forge", model.Quote(name))
	default:
		return named.Model(), nil
	}
}

// describedForge is forgeOf for a forge that is given by its kind and address. named is the connection that has in.Name, if any.
func describedForge(ctx context.Context, q *db.Queries, user model.User, in connection.Input, named db.Connection) (model.Connection, error) {
	typed, err := in.Forge()
	if err != nil {
		return typed, err
	}
	if in.Name == "" {
		if named, err = db.OrZero(q.ConnectionAt(ctx, typed.Kind, typed.URL)); err != nil {
			return typed, fmt.Errorf("look for a connection to %s: %w", typed.URL, err)
		}
	}
	switch {
	case named.Kind == typed.Kind && named.URL == typed.URL:
		return named.Model(), nil
	case !user.IsAdmin:
		return typed, model.Invalid("connection", "only an administrator can add a forge; choose one that is connected")
	case named.ID != 0:
		return typed, model.Invalid("connection", "%s is the name of another forge, at %s", model.Quote(in.Name), named.URL)
	case in.Name == "":
		typed.Name, err = freeName(ctx, q, typed)
	default:
		typed.Name, err = connection.ParseName("connection", in.Name)
	}
	return typed, err
}

// freeName names a forge after its domain, so that git.example.com is "example", or else after its kind.
func freeName(ctx context.Context, q *db.Queries, c model.Connection) (string, error) {
	domain, _ := publicsuffix.EffectiveTLDPlusOne(hostOf(c)) // A bare host and an IP address have none.
	label, _, _ := strings.Cut(domain, ".")
	label, _ = connection.ParseName("connection", label)
	base := cmp.Or(label, string(c.Kind))
	for name, n := base, 2; ; name, n = base+"-"+strconv.Itoa(n), n+1 {
		if taken, err := db.OrZero(q.ConnectionByName(ctx, name)); err != nil || taken.ID == 0 {
			return name, model.Wrap(err, "read the connection %q", name)
		}
	}
}

func hostOf(c model.Connection) string {
	u, _ := url.Parse(c.URL) // It was checked when it was typed.
	return u.Hostname()
}

func (s *Tokens) checkToken(ctx context.Context, conn model.Connection, secret string) (forge.Account, error) {
	if secret == "" {
		return forge.Account{}, model.Invalid("token", "is required")
	}
	if !tokenShape.MatchString(secret) {
		return forge.Account{}, model.Invalid("token", "is not one: a token is a single word of at most 1,000 letters, digits and signs")
	}
	account, err := connection.NewInbox(conn, secret, forge.Person{}).Account(ctx)
	switch missing := account.MissingScopes; {
	case err != nil:
		s.log.Info("an own token was not accepted", "connection", conn.Name, "error", err, "cause", errors.Unwrap(err))
		return account, model.Invalid("token", "was not saved: %v", err)
	case account.Unfit != "":
		return account, model.Invalid("token", "%s", account.Unfit)
	case len(missing) == 1:
		return account, model.Invalid("token", "lacks the scope %s", missing[0])
	case len(missing) > 1:
		return account, model.Invalid("token", "lacks the scopes %s", strings.Join(missing, ", "))
	case account.ID <= 0:
		return account, model.Invalid("token", "was not saved: %s did not say whose it is. Is that a %s?", conn.URL, conn.Kind.Label())
	default:
		return account, nil
	}
}

func (s *Tokens) saveToken(ctx context.Context, tx *db.Tx, user model.User, conn model.Connection, secret string, account forge.Account) error {
	person, err := ingest.NewPersonalResolver(ctx, tx, conn).Person(account.Person)
	if err != nil {
		return err
	}
	if person.UserID != 0 && person.UserID != user.ID {
		return model.Invalid("token", "belongs to %s, who is linked to another Belfry account; an administrator can unlink them", person.Login)
	}
	old, err := db.OrZero(tx.OwnTokenOn(ctx, user.ID, conn.ID))
	if err != nil {
		return fmt.Errorf("read the own token of user %d: %w", user.ID, err)
	}
	if old.ID != 0 && old.PersonID != person.ID {
		if err := s.deleteToken(ctx, tx, old.ID); err != nil {
			return err
		}
	}
	if err := connection.Link(ctx, tx, person, user.ID); err != nil {
		return err
	}
	id, err := tx.SaveOwnToken(ctx, db.SaveOwnTokenParams{
		UserID: user.ID, ConnectionID: conn.ID, PersonID: person.ID, Secret: s.keys.Seal(secret), URL: conn.URL,
		Limits: account.Limits, ExpiresAt: account.ExpiresAt, Now: tx.Now,
	})
	if err != nil {
		return fmt.Errorf("store the own token of user %d: %w", user.ID, err)
	}
	if account.Limits.Has(model.NoMarks) {
		if err := tx.DeleteMarksOf(ctx, id); err != nil {
			return fmt.Errorf("drop the marks of own token %d: %w", id, err)
		}
	}
	if err := clearNotices(ctx, tx, id, refusedSubject, failingSubject); err != nil {
		return err
	}
	if err := tx.RetryPaths(ctx, conn.ID); err != nil {
		return fmt.Errorf("retry the paths of connection %d: %w", conn.ID, err)
	}
	return model.Wrap(tx.Schedule(db.PollQueue, int64(id), tx.Now), "schedule the poll of own token %d", id)
}
