package bot

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"belfry/app/hub/access"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// forgeLogin allows what any of the forges does, with GitHub's [bot].
var forgeLogin = regexp.MustCompile(`^[\w.\-\[\]]{1,255}$`)

// BotMarks lists the marks, newest first.
func (b *Bots) BotMarks(ctx context.Context) ([]model.BotMark, error) {
	return marks(ctx, b.db.Queries)
}

func marks(ctx context.Context, q *db.Queries) ([]model.BotMark, error) {
	rows, err := q.BotMarks(ctx)
	return model.Map(rows, func(row db.BotMarksRow) model.BotMark { return model.BotMark(row) }), model.Wrap(err, "list the marked bots")
}

func markByID(ctx context.Context, q *db.Queries, id int64) (model.BotMark, error) {
	all, err := marks(ctx, q)
	if err != nil {
		return model.BotMark{}, err
	}
	if i := slices.IndexFunc(all, func(m model.BotMark) bool { return m.ID == id }); i >= 0 {
		return all[i], nil
	}
	return model.BotMark{}, model.NotFound("mark")
}

// MarkBot marks an account on a connection, or with no connection a Belfry account. Marking it again changes nothing.
func (b *Bots) MarkBot(ctx context.Context, connection, login string) (model.BotMark, error) {
	connection, login = strings.TrimSpace(connection), input.BareName(login)
	if login == "" {
		return model.BotMark{}, model.Invalid("login", "is required")
	}
	return b.change(ctx, func(tx *db.Tx) (model.BotMark, error) {
		person, err := personNamed(ctx, tx.Queries, connection, login)
		if err != nil {
			return model.BotMark{}, err
		}
		id, err := saveMark(ctx, tx, person)
		if err != nil {
			return model.BotMark{}, err
		}
		return markByID(ctx, tx.Queries, id)
	})
}

// personNamed gives a person without an id for a login that its forge has not named yet.
func personNamed(ctx context.Context, q *db.Queries, connection, login string) (model.Person, error) {
	if connection == "" {
		user, err := access.UserNamed(ctx, q, login)
		if model.KindOf(err) == model.KindNotFound {
			err = model.Invalid("login", "there is no Belfry account %s; for an account on a forge, name its connection", model.Quote(login))
		}
		return user.Person(), err
	}
	forge, err := q.ConnectionByName(ctx, connection)
	switch {
	case db.Missing(err):
		return model.Person{}, model.Invalid("connection", "there is no connection %s", model.Quote(connection))
	case err != nil:
		return model.Person{}, fmt.Errorf("read the connection %s: %w", connection, err)
	}
	row, err := q.PersonByLogin(ctx, login, forge.ID)
	switch {
	case !db.Missing(err):
		return model.Person(row), model.Wrap(err, "look up %s on %s", login, connection)
	case !forgeLogin.MatchString(login):
		return model.Person{}, model.Invalid("login", "must be one login on the forge, such as renovate, not %s", model.Quote(login))
	}
	return model.Person{ConnectionID: forge.ID, Login: login}, nil
}

func saveMark(ctx context.Context, tx *db.Tx, person model.Person) (id int64, err error) {
	if person.ID == 0 {
		id, err = tx.WaitingBotMark(ctx, person.ConnectionID, person.Login)
	} else {
		id, err = tx.BotMarkOfPerson(ctx, person.ID)
	}
	if !db.Missing(err) {
		return id, model.Wrap(err, "look for the bot mark of %s", person.Login)
	}
	if id, err = tx.InsertBotMark(ctx, person.ConnectionID, person.ID, person.Login, person.IsBot); err != nil || person.ID == 0 {
		return id, model.Wrap(err, "store the bot mark of %s", person.Login)
	}
	return id, model.Wrap(tx.SetIsBot(ctx, person, true), "make person %d a bot", person.ID)
}

// UnmarkBot takes a mark back, and returns what it was. An account that its forge calls a bot stays one.
func (b *Bots) UnmarkBot(ctx context.Context, id int64) (model.BotMark, error) {
	return b.change(ctx, func(tx *db.Tx) (model.BotMark, error) {
		mark, err := markByID(ctx, tx.Queries, id)
		if err != nil {
			return mark, err
		}
		if err := tx.DeleteBotMark(ctx, id); err != nil || mark.PersonID == 0 {
			return mark, model.Wrap(err, "delete bot mark %d", id)
		}
		person, err := tx.Person(ctx, mark.PersonID)
		if err == nil {
			err = tx.SetIsBot(ctx, person, mark.IsForgeBot)
		}
		return mark, model.Wrap(err, "unmark person %d", mark.PersonID)
	})
}

// change answers only when the inboxes agree with what it wrote, and goes on if the caller hangs up.
func (b *Bots) change(ctx context.Context, write func(*db.Tx) (model.BotMark, error)) (model.BotMark, error) {
	mark, err := db.Writing(ctx, b.db, write)
	if err != nil {
		return mark, err
	}
	return mark, b.RedrawBotLines(context.WithoutCancel(ctx))
}
