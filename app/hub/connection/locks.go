package connection

import (
	"context"
	"fmt"

	"belfry/app/model"
)

// locks keeps the work on one connection from getting in its own way.
type locks struct {
	// Only one full sync and one partial sync run at a time. Whoever needs both takes fullSync first.
	fullSync, partialSync lock
	readings              readings
	// app is held to add or remove the GitHub App, or to store how it is installed.
	app lock
	// hooks is held to change the forge's webhooks. A change writes back the list of events that it has read, so it could undo another.
	hooks lock
}

func (f *Forges) locksOf(connection model.ConnectionID) *locks {
	stored, isKnown := f.locks.Load(connection)
	if !isKnown {
		stored, _ = f.locks.LoadOrStore(connection, &locks{fullSync: make(lock, 1), partialSync: make(lock, 1), app: make(lock, 1), hooks: make(lock, 1)})
	}
	return stored.(*locks)
}

func (f *Forges) lockApp(ctx context.Context, connection model.ConnectionID) (unlock func(), err error) {
	return f.locksOf(connection).app.take(ctx, fmt.Sprintf("the GitHub App of connection %d", connection))
}

func (f *Forges) lockHooks(ctx context.Context, connection model.Connection) (unlock func(), err error) {
	return f.locksOf(connection.ID).hooks.take(ctx, "the webhooks of "+connection.Name)
}

type lock chan struct{}

// take waits for the lock. If ctx ends first, the error names what was awaited.
func (l lock) take(ctx context.Context, awaited string) (release func(), err error) {
	select {
	case l <- struct{}{}:
		return func() { <-l }, nil
	case <-ctx.Done():
		return nil, fmt.Errorf("wait for %s: %w", awaited, ctx.Err())
	}
}

func (l lock) hold(ctx context.Context, work func() error) error {
	release, err := l.take(ctx, "a running sync")
	if err != nil {
		return err
	}
	defer release()
	return work()
}
