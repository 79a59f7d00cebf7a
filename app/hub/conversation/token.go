package conversation

import (
	"context"
	"fmt"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"belfry/app/forge"
	"belfry/app/hub/access"
	"belfry/app/hub/connection"
	"belfry/app/model"
	"belfry/db"
)

// readsAtOnce is how many threads one person reads on one forge at a time. The others wait, so holding a key down floods nothing.
const readsAtOnce = 3

var errSudo = model.Refuse(model.KindInvalid, "a person's own token is never used under Sudo; call with their own API token instead")

// OwnTokenFor is the user's token for the forge that a thread is on. It is zero if they have none.
func (s *Conversations) OwnTokenFor(ctx context.Context, user model.User, thread model.Thread) (model.ForgeToken, error) {
	tokens, err := s.tokens.OwnTokens(ctx, user)
	for _, token := range tokens {
		if token.Connection.ID == thread.Repo.ConnectionID {
			return token, nil
		}
	}
	return model.ForgeToken{}, err
}

type tokenHolder struct {
	user       model.UserID
	connection model.ConnectionID
}

// usage is how hard one person is using one forge.
type usage struct {
	reads *semaphore.Weighted
	// resumesAt is the model.Time at which a rate limit ends that was met here. One that a poll met is stored with the token.
	resumesAt atomic.Int64
}

// visit is one use of someone's own token, for one thread.
type visit struct {
	*Conversations
	user       model.User
	thread     model.Thread
	token      db.ForgeToken
	secret     string
	connection model.Connection
	me         forge.Person
	usage      *usage
}

// beginVisit refuses a token that must not be sent now.
func (s *Conversations) beginVisit(ctx context.Context, user model.User, thread model.Thread) (*visit, error) {
	if !access.MayUseOwnToken(ctx) {
		return nil, errSudo
	}
	row, err := s.db.OwnTokenToUse(ctx, user.ID, thread.Repo.ConnectionID)
	if db.Missing(err) {
		return nil, model.Refuse(model.KindInvalid, "%s lives on a connected forge, and you have no token of your own for it; add one at %s", thread.Repo.FullName, model.ForgeTokensPath)
	}
	if err != nil {
		return nil, fmt.Errorf("read the own token of user %d for thread %d: %w", user.ID, thread.ID, err)
	}
	used, _ := s.usages.LoadOrStore(tokenHolder{user.ID, thread.Repo.ConnectionID}, &usage{reads: semaphore.NewWeighted(readsAtOnce)})
	v := &visit{
		Conversations: s, user: user, thread: thread, token: row.ForgeToken, connection: row.Connection.Model(),
		me: forge.Person{ID: row.Person.ForgeID, Login: row.Person.Login}, usage: used.(*usage),
	}
	resumesAt := model.Time(v.usage.resumesAt.Load())
	if v.token.IsRateLimited {
		resumesAt = max(resumesAt, v.token.ResumesAt)
	}
	switch {
	case v.token.URL != v.connection.URL:
		return nil, v.needsNewToken("was given for another address")
	case v.token.IsRefused:
		return nil, v.needsNewToken("no longer works")
	case resumesAt > s.db.Now():
		return nil, v.rateLimited(resumesAt.Sub(s.db.Now()))
	}
	v.secret, err = s.keys.Unseal(v.token.Secret)
	return v, err
}

// correspondent is new each time, since one is not safe for two calls at once.
func (v *visit) correspondent() forge.Correspondent {
	return connection.NewCorrespondent(v.connection, v.secret, v.me)
}
