package paths

import (
	"context"
	"fmt"
	"sync/atomic"

	"belfry/app/forge"
	"belfry/app/hub/connection"
	"belfry/app/model"
	"belfry/db"
)

// ownTokensTried is how many people's tokens are tried for one pull request before Belfry gives up.
const ownTokensTried = 3

// tokenID names a connection's token, or with own someone's own token there.
type tokenID struct {
	connection model.ConnectionID
	own        model.ForgeTokenID
}

// quota is what reads of paths have learned of one token's rate limit. Its numbers are of type model.Time.
type quota struct {
	sealed    string       // A token that replaces this one has a limit of its own.
	resumesAt atomic.Int64 // no read is made before this
	spareAt   atomic.Int64 // no read that nothing waits for is made before this
}

// token is one that a pull request's paths may be read with.
type token struct {
	tokenID
	*quota
	// limitedUntil is the end of a rate limit that the sync or a poll has met.
	limitedUntil model.Time
}

func (t token) resumption() model.Time { return max(t.limitedUntil, model.Time(t.resumesAt.Load())) }

func (s *PathReader) newToken(id tokenID, sealed []byte, limitedUntil model.Time) token {
	fresh := &quota{sealed: string(sealed)}
	known, _ := s.quotas.LoadOrStore(id, fresh)
	if known.(*quota).sealed != fresh.sealed {
		s.quotas.Store(id, fresh)
		known = fresh
	}
	return token{tokenID: id, quota: known.(*quota), limitedUntil: limitedUntil}
}

// apiWith reads the forge with a token. The connection's token may stand for a GitHub App.
func (r *read) apiWith(t token) (forge.API, error) {
	if t.own == 0 {
		return r.forges.ConnectionAPI(r.connection)
	}
	secret, err := r.keys.Unseal([]byte(t.sealed))
	if err != nil {
		return nil, err
	}
	return connection.NewAPI(r.connection.Model(), secret), nil
}

// teamToken is the connection's token, unless it has none. It is never sent for what only own tokens have brought.
func (r *read) teamToken(ctx context.Context) ([]token, error) {
	if r.connection.Token == nil || r.pull.IsPersonal {
		return nil, nil
	}
	sync, err := db.OrZero(r.db.SyncOf(ctx, r.connection.ID))
	if err != nil {
		return nil, fmt.Errorf("read the sync state of connection %d: %w", r.connection.ID, err)
	}
	return []token{r.newToken(tokenID{connection: r.connection.ID}, r.connection.Token, sync.UnlimitedAt)}, nil
}

// ownTokens are those of people who may read the pull request.
func (r *read) ownTokens(ctx context.Context) (tokens []token, err error) {
	ids, err := r.db.OwnTokensForPaths(ctx, r.pull, ownTokensTried)
	if err != nil {
		return nil, fmt.Errorf("find the own tokens that may read thread %d: %w", r.pull.ID, err)
	}
	for _, id := range ids {
		row, err := db.OrZero(r.db.OwnTokenByID(ctx, id))
		if err != nil {
			return nil, fmt.Errorf("read own token %d: %w", id, err)
		}
		if row.URL != r.connection.URL { // It has been removed, or the forge has moved, since this read began.
			continue
		}
		var limitedUntil model.Time
		if row.IsRateLimited {
			limitedUntil = row.ResumesAt
		}
		tokens = append(tokens, r.newToken(tokenID{r.connection.ID, id}, row.Secret, limitedUntil))
	}
	return tokens, nil
}
