// Package db is Belfry's SQLite file: one writer, a pool of readers, the
// migrations, the queries that sqlc makes from queries/, and the job queue.
package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"belfry/app/model"
	"belfry/db/driver"
)

const (
	maxReaders  = 8
	busyTimeout = "10000" // milliseconds
)

// Options say which database to open, and how.
type Options struct {
	Path  string
	Clock func() time.Time
	// Throwaway skips waiting for the disk, for data that need not outlive a power cut.
	Throwaway bool
	// Pool is for tests that bring their own connections. Nil means new ones.
	Pool Pool
	// ForServer makes Open fail with ErrInUse while another server has the database.
	// Commands leave it unset, and so work beside the server.
	ForServer bool
}

// Pool opens a pool of at most size connections.
type Pool func(dsn url.URL, size int) (*sql.DB, error)

// DB is an open database. Its own queries only read; changes go through Write.
type DB struct {
	*Queries
	path    string
	file    os.FileInfo // as it was opened
	lock    serverLock
	readers *sql.DB
	writer  *sql.DB
	clock   func() time.Time
	writes  chan *write
	closing chan struct{}
	closed  chan struct{}
	queues  queues
	// These belong to the goroutine that writes.
	tables                  map[string]*table
	emptyLogTries           int
	isThrowaway, isUnsynced bool
}

// Open opens the database, creating and migrating it as needed.
func Open(ctx context.Context, opts Options) (*DB, error) {
	path, err := filepath.Abs(opts.Path)
	if err != nil {
		return nil, err
	}
	// SQLite would let everyone on the machine read a file that it creates.
	if created, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		created.Close()
	} else if !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	// The lock comes first, so that a newer Belfry does not migrate the database under a running one.
	var lock serverLock
	if opts.ForServer {
		if lock, err = takeServerLock(path); err != nil {
			return nil, err
		}
	}
	d, err := open(ctx, path, opts)
	if err != nil {
		return nil, errors.Join(err, lock.release())
	}
	d.lock = lock
	return d, nil
}

func open(ctx context.Context, path string, opts Options) (*DB, error) {
	connect := newPool
	if opts.Pool != nil {
		connect = opts.Pool
	}
	sync := "FULL"
	if opts.Throwaway {
		sync = "OFF"
	}
	// The cache, of 16 MiB, holds the pages of a large fan-out until its commit.
	// With secure_delete, what is deleted is overwritten and not left in the file's free space.
	writer, err := connect(dataSource(path, "_txlock=immediate&_journal_mode=WAL&_cache_size=-16384&_secure_delete=on&_synchronous="+sync), 1)
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, writer); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), writer.Close())
	}
	// For the first, see checkpoint. The second keeps the pages that a savepoint would restore out of a temporary file.
	// It comes after the migrations, which may sort more than fits in memory.
	if _, err := writer.ExecContext(ctx, "PRAGMA wal_autocheckpoint = 0; PRAGMA temp_store = MEMORY"); err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	// Readers are opened at any time, so they must not create or change a file that has taken this one's place.
	readers, err := connect(dataSource(path, "mode=ro&_query_only=on"), maxReaders)
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	file, err := os.Stat(path)
	if err != nil {
		return nil, errors.Join(err, readers.Close(), writer.Close())
	}
	d := &DB{
		path:    path,
		file:    file,
		Queries: New(uncancelled{readers}),
		readers: readers,
		writer:  writer,
		clock:   opts.Clock,
		writes:  make(chan *write),
		closing: make(chan struct{}),
		closed:  make(chan struct{}),

		isThrowaway: opts.Throwaway,
	}
	go d.serveWrites()
	if opts.ForServer {
		go d.expireCaches(cacheLifetime)
	}
	return d, nil
}

func dataSource(path, options string) url.URL {
	// database/sql lets one goroutine at a time use a connection, so SQLite need not lock it too.
	return url.URL{Scheme: "file", Path: path, RawQuery: "_mutex=no&_foreign_keys=on&_busy_timeout=" + busyTimeout + "&_stmt_cache_size=256&" + options}
}

func newPool(dsn url.URL, size int) (*sql.DB, error) {
	pool, err := sql.Open(driver.Name, dsn.String())
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	return pool, nil
}

// Close waits for the write in progress and closes the file.
func (d *DB) Close() error {
	close(d.closing)
	<-d.closed
	return errors.Join(d.readers.Close(), d.writer.Close(), d.lock.release())
}

// Now is the time by the database's clock.
func (d *DB) Now() model.Time { return model.At(d.clock()) }

// uncancelled ignores the caller's context, and runs each statement to its end. Statements
// are short, and with a context that can end the driver starts a goroutine for every row.
type uncancelled struct{ DBTX }

func (u uncancelled) ExecContext(_ context.Context, query string, args ...any) (sql.Result, error) {
	// Without arguments the driver passes its cache by and compiles the statement again. It ignores a spare one.
	if len(args) == 0 {
		args = []any{nil}
	}
	return u.DBTX.ExecContext(context.Background(), query, args...)
}

func (u uncancelled) QueryContext(_ context.Context, query string, args ...any) (*sql.Rows, error) {
	return u.DBTX.QueryContext(context.Background(), query, args...)
}

func (u uncancelled) QueryRowContext(_ context.Context, query string, args ...any) *sql.Row {
	return u.DBTX.QueryRowContext(context.Background(), query, args...)
}
