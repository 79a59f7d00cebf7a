package personal

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"belfry/app/hub/access"
	"belfry/app/model"
	"belfry/db"
)

// OwnTokens lists someone's tokens, newest first.
func (s *Tokens) OwnTokens(ctx context.Context, user model.User) ([]model.ForgeToken, error) {
	return tokensOf(ctx, s.db.Queries, user)
}

func tokensOf(ctx context.Context, q *db.Queries, user model.User) ([]model.ForgeToken, error) {
	rows, err := q.OwnTokens(ctx, user.ID)
	return model.Map(rows, func(row db.OwnTokensRow) model.ForgeToken {
		stored := row.ForgeToken
		token := model.ForgeToken{
			ID: stored.ID, Connection: row.Connection.Model(), ForgeLogin: row.Login, Limits: stored.Limits, WritesBack: stored.IsWrittenBack,
			CreatedAt: stored.CreatedAt, ExpiresAt: stored.ExpiresAt, PolledAt: stored.PolledAt, NextPollAt: max(stored.PollAt, stored.ResumesAt),
			Error: stored.Error, IsRefused: stored.IsRefused, WaitingMarks: row.WaitingMarks,
		}
		if found := max(stored.ImportSize, row.ToImport); stored.IsImporting {
			token.Import = model.Import{IsRunning: true, IsListing: stored.IsListing, Found: found, Done: found - row.ToImport}
		}
		return token
	}), model.Wrap(err, "list the own tokens of user %d", user.ID)
}

// OwnToken finds someone's token by its connection's name, in any letter case.
func (s *Tokens) OwnToken(ctx context.Context, user model.User, connection string) (model.ForgeToken, error) {
	return tokenOn(ctx, s.db.Queries, user, connection)
}

func tokenOn(ctx context.Context, q *db.Queries, user model.User, connection string) (model.ForgeToken, error) {
	tokens, err := tokensOf(ctx, q, user)
	if err != nil {
		return model.ForgeToken{}, err
	}
	i := slices.IndexFunc(tokens, func(t model.ForgeToken) bool {
		return strings.EqualFold(t.Connection.Name, strings.TrimSpace(connection))
	})
	if i < 0 {
		return model.ForgeToken{}, model.NotFound("token for " + model.Quote(connection))
	}
	return tokens[i], nil
}

// SetWritesBack says whether Read, Done and Unsubscribe are done on the forge too. Turning that off drops the marks that wait.
func (s *Tokens) SetWritesBack(ctx context.Context, user model.User, connection string, isOn bool) (model.ForgeToken, error) {
	return db.Writing(ctx, s.db, func(tx *db.Tx) (model.ForgeToken, error) {
		token, err := tokenOn(ctx, tx.Queries, user, connection)
		if err != nil {
			return token, err
		}
		if isOn && !token.WritesBack && !access.MayUseOwnToken(ctx) {
			return token, model.Invalid("writes_back", "can be turned on only by the token's owner, and not under Sudo")
		}
		if err := tx.SetWrittenBack(ctx, isOn, token.ID); err != nil {
			return token, fmt.Errorf("set whether own token %d writes back: %w", token.ID, err)
		}
		if token.WritesBack = isOn; isOn {
			return token, nil
		}
		token.WaitingMarks = 0
		return token, model.Wrap(tx.DeleteMarksOf(ctx, token.ID), "drop the marks of own token %d", token.ID)
	})
}

// RemoveOwnToken deletes a token, and all that only it has brought. The forge account stays linked.
func (s *Tokens) RemoveOwnToken(ctx context.Context, user model.User, connection string) error {
	ctx = context.WithoutCancel(ctx) // it goes on if the browser leaves
	err := s.db.WriteUntilDone(ctx, func(tx *db.Tx) (bool, error) {
		token, err := tokenOn(ctx, tx.Queries, user, connection)
		if err != nil {
			return false, err
		}
		// A token may hold tens of thousands of threads, so it lets go of them a slice at a time.
		if dropped, err := tx.DropTokenThreads(ctx, token.ID, pruneSlice); err != nil || dropped == pruneSlice {
			return true, model.Wrap(err, "delete the threads of own token %d", token.ID)
		}
		return false, s.deleteToken(ctx, tx, token.ID)
	})
	return model.Wrap(err, "remove an own token of user %d", user.ID)
}

func (s *Tokens) deleteToken(ctx context.Context, tx *db.Tx, id model.ForgeTokenID) error {
	if err := tx.DeleteOwnToken(ctx, id); err != nil {
		return fmt.Errorf("delete own token %d: %w", id, err)
	}
	return s.deleteLeftovers(ctx, tx)
}
