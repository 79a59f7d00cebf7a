// Package apptest runs a whole Belfry for a test: a database file, the job
// runner and the HTTP server, on a clock that only the test moves.
//
// It begins with sample accounts: the administrator root, and alice, bob and
// carol, who may write to the private repository acme/api. Alice administers acme.
package apptest

import (
	"context"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"belfry/app/apptest/loopback"
	"belfry/app/apptest/smtptest"
	"belfry/app/config"
	"belfry/app/server"
)

// Password is the password of every account that a test makes.
const Password = "a sample password"

// patience bounds every wait. It is long because a busy machine must not fail a test.
const patience = 2 * time.Minute

// App is a running Belfry.
type App struct {
	*server.Belfry
	T      testing.TB
	URL    string
	Config config.Config
	SMTP   *smtptest.Server

	env       []string
	seed      *seed
	home      *home
	now       atomic.Int64 // Unix milliseconds
	zone      *time.Location
	log       logBook
	listener  net.Listener
	transport http.Transport // its own, since a stop closes the idle connections
	stop      func()
}

// Option changes how an App is set up.
type Option func(*App)

// Env sets an environment variable.
func Env(name, value string) Option {
	return func(a *App) { a.SetEnv(name, value) }
}

// New starts a Belfry, and stops it when the test ends. An error in its log
// fails the test, unless the test has called ExpectErrors.
func New(t testing.TB, options ...Option) *App {
	t.Helper()
	a := &App{T: t, home: takeHome(t), transport: http.Transport{MaxIdleConnsPerHost: 16}}
	a.listener = loopback.Listen(t)
	a.URL = "http://" + a.listener.Addr().String()
	a.env = []string{
		"BELFRY_ADDR=" + a.listener.Addr().String(),
		"BELFRY_DB=" + a.home.path,
		"BELFRY_SECRET_KEY=a sample key that is used only in tests",
	}
	a.addMailServer()
	At("2026-03-03 10:00 UTC")(a)
	for _, option := range options {
		option(a)
	}
	if a.seed == nil {
		a.seed = a.sampleSeed()
	}
	a.Must(a.home.fill(a.seed.database))
	a.Start()
	t.Cleanup(func() {
		a.stop()
		a.log.check(t)
	})
	return a
}

// SetEnv sets an environment variable for the next start.
func (a *App) SetEnv(name, value string) { a.env = append(a.env, name+"="+value) }

// Environ is the environment, for a command that is to work on the same installation.
func (a *App) Environ() []string { return a.env }

// Start starts a stopped Belfry again, on the same database and address.
func (a *App) Start() {
	a.T.Helper()
	var err error
	a.Config, err = config.Load(a.env)
	a.Must(err)
	if a.listener == nil {
		a.listener, err = net.Listen("tcp", a.Config.Addr)
		a.Must(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	a.stop = cancel
	a.Belfry, err = server.Open(ctx, server.Options{Config: a.Config, Log: a.log.logger(), Clock: a.Now, Resolver: resolver, Throwaway: true, Pool: a.home.kept.pool, ForServer: true})
	a.Must(err)
	a.Must(a.Belfry.Start(ctx))
	served := make(chan error, 1)
	go func() { served <- a.Serve(ctx, a.listener) }()
	a.stop = sync.OnceFunc(func() {
		a.transport.CloseIdleConnections()
		cancel()
		a.Must(<-served)
		a.Must(a.Close())
		a.listener = nil
	})
}

// Stop shuts Belfry down as SIGTERM does.
func (a *App) Stop() {
	a.T.Helper()
	a.stop()
	a.Must(a.home.close())
}

// Suspend is Stop for a test that leaves the database's files alone until the next Start.
// That Start is then much cheaper, since SQLite's connections stay open.
func (a *App) Suspend() { a.stop() }

// Restart stops and starts.
func (a *App) Restart() {
	a.T.Helper()
	a.Suspend()
	a.Start()
}

// Settle waits until all the background work that is due has been done.
func (a *App) Settle() {
	a.T.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	a.Must(a.Jobs.Settle(ctx))
}

// Must fails the test on an error.
func (a *App) Must(err error) {
	a.T.Helper()
	if err != nil {
		a.T.Fatal(err)
	}
}

// AddUser makes an account with the address LOGIN@example.com, and no access to anything.
func (a *App) AddUser(login string) Client {
	a.T.Helper()
	a.Admin().Post("/api/admin/users", JSON{"login": login, "email": login + "@example.com", "password": Password})
	return a.As(login)
}

// AddCollaborator makes an account that may write to acme/api.
func (a *App) AddCollaborator(login string) Client {
	a.T.Helper()
	client := a.AddUser(login)
	a.As("alice").Put("/api/repos/acme/api/collaborators/"+login, JSON{"permission": "write"})
	return client
}
