package apptest

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"belfry/app/config"
	"belfry/app/hub/account"
	"belfry/db"
)

// seed is the database that an App starts on.
type seed struct {
	database   []byte
	adminToken string
}

// Each seed is made once for all the tests of a package.
var (
	empty struct {
		sync.Mutex
		seed *seed
	}
	samples = struct {
		sync.Mutex
		byTime map[int64]*seed
	}{byTime: map[int64]*seed{}}
)

// Empty leaves out the sample accounts, as on a first start.
func Empty() Option { return func(a *App) { a.seed = a.emptySeed() } }

// FromDatabase starts on an existing database and its key file, in place of
// the sample accounts. Admin and As then use adminToken.
func FromDatabase(database, keyFile []byte, adminToken string) Option {
	return func(a *App) {
		a.Must(a.home.empty())
		a.seed = &seed{database: database, adminToken: adminToken}
		a.SetEnv("BELFRY_SECRET_KEY", "")
		cfg, err := config.Load(a.env)
		a.Must(err)
		a.Must(os.WriteFile(cfg.KeyFile(), keyFile, 0o600))
	}
}

// emptySeed has the tables and no rows.
func (a *App) emptySeed() *seed {
	empty.Lock()
	defer empty.Unlock()
	if empty.seed == nil {
		path := filepath.Join(a.T.TempDir(), "empty.db")
		database, err := db.Open(context.Background(), db.Options{Path: path, Clock: time.Now, Throwaway: true})
		a.Must(err)
		a.Must(database.Close())
		file, err := os.ReadFile(path)
		a.Must(err)
		empty.seed = &seed{database: file}
	}
	return empty.seed
}

// sampleSeed has the sample accounts, made at the time on a's clock by a Belfry of their own.
func (a *App) sampleSeed() *seed {
	samples.Lock()
	defer samples.Unlock()
	now := a.now.Load()
	if samples.byTime[now] == nil {
		maker := New(a.T, Empty(), func(maker *App) { maker.now.Store(now) })
		maker.addSamples()
		maker.Settle()
		maker.Stop()
		file, err := os.ReadFile(maker.Config.DB)
		a.Must(err)
		samples.byTime[now] = &seed{database: file, adminToken: maker.seed.adminToken}
	}
	return samples.byTime[now]
}

func (a *App) addSamples() {
	ctx := context.Background()
	root, err := a.Hub.CreateUser(ctx, account.NewUser{Login: "root", Email: "root@example.com", Password: Password, IsAdmin: true})
	a.Must(err)
	token, err := a.Hub.CreateToken(ctx, root, "tests")
	a.Must(err)
	a.seed = &seed{adminToken: token.Secret}

	alice := a.AddUser("alice")
	alice.Post("/api/orgs", JSON{"login": "acme"})
	alice.Post("/api/orgs/acme/repos", JSON{"name": "api", "private": true})
	a.AddCollaborator("bob")
	a.AddCollaborator("carol")
}
