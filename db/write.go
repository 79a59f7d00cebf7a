package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"belfry/app/model"
)

// Writers that are already waiting share one commit, and so one wait for the
// disk. The first of them waits no longer than this for others to join.
const maxCommitDelay = 10 * time.Millisecond

// The write-ahead log is copied into the file once it has this many pages. Most of them are the same few, so a longer log saves copying.
const checkpointPages = 4000

// The log cannot be emptied while anything reads from it, as Litestream always does. So that is tried after this many commits at most.
const maxEmptyLogTries = 10

// ErrClosed is the result of a write after Close.
var ErrClosed = errors.New("the database is closed")

// Tx is one change to the database, which happens whole or not at all.
type Tx struct {
	*Queries
	// Now is when the change began. Everything that it writes agrees on it.
	Now model.Time

	database *DB
	sql      *sql.Tx
	after    []func()
}

// AfterCommit runs f once the change is on disk. It must not block or write.
func (tx *Tx) AfterCommit(f func()) { tx.after = append(tx.after, f) }

// EmptyLog has the write-ahead log emptied after the commit, since it holds earlier copies of what has been erased.
func (tx *Tx) EmptyLog() { tx.AfterCommit(func() { tx.database.emptyLogTries = maxEmptyLogTries }) }

type write struct {
	change     func(*Tx) error
	isUnsynced bool
	tx         Tx
	err        error
	done       chan struct{}
}

// Write runs change in a transaction, and returns once that is on disk or
// undone. Change must not call the network, or Write again.
func (d *DB) Write(ctx context.Context, change func(*Tx) error) error {
	return d.write(ctx, &write{change: change})
}

// WriteJobs is Write for a change to the queue's jobs and nothing else. It does not wait
// for the disk, since the jobs are rebuilt from the rows at each start.
func (d *DB) WriteJobs(ctx context.Context, change func(*Tx) error) error {
	return d.write(ctx, &write{change: change, isUnsynced: true})
}

func (d *DB) write(ctx context.Context, w *write) error {
	w.done = make(chan struct{})
	select {
	case d.writes <- w:
		<-w.done
		return w.err
	case <-ctx.Done():
		return ctx.Err()
	case <-d.closing:
		return ErrClosed
	}
}

// Writing is Write for a change that has a result.
func Writing[T any](ctx context.Context, d *DB, change func(*Tx) (T, error)) (T, error) {
	var result T
	err := d.Write(ctx, func(tx *Tx) (err error) {
		result, err = change(tx)
		return err
	})
	return result, err
}

// WriteInSlices writes rows in transactions of at most size rows each, so that other writers get their turns in between.
func WriteInSlices[T any](ctx context.Context, d *DB, rows []T, size int, write func(*Tx, T) error) error {
	for slice := range slices.Chunk(rows, size) {
		if err := d.Write(ctx, func(tx *Tx) error { return WriteEach(tx, slice, write) }); err != nil {
			return err
		}
	}
	return nil
}

// WriteUntilDone runs slice in one transaction after another, for as long as it says that more may be left.
func (d *DB) WriteUntilDone(ctx context.Context, slice func(*Tx) (more bool, err error)) error {
	for {
		if more, err := Writing(ctx, d, slice); err != nil || !more {
			return err
		}
	}
}

// WriteEach writes rows in one transaction, and stops at the first error.
func WriteEach[T any](tx *Tx, rows []T, write func(*Tx, T) error) error {
	for _, row := range rows {
		if err := write(tx, row); err != nil {
			return err
		}
	}
	return nil
}

func (d *DB) serveWrites() {
	defer close(d.closed)
	for {
		select {
		case first := <-d.writes:
			group, err := d.commitGroup(first)
			for _, w := range group {
				w.finish(err)
			}
			if !first.isUnsynced { // Jobs add a page or two, and the next write looks.
				d.checkpoint()
			}
			d.emptyLog()
		case <-d.closing:
			return
		}
	}
}

// checkpoint replaces SQLite's automatic checkpoint, which runs inside a commit and would delay
// the callers' answers. A failure loses nothing: the log keeps its pages for the next checkpoint.
func (d *DB) checkpoint() {
	var busy, logged, copied int
	if d.writer.QueryRow("PRAGMA wal_checkpoint(NOOP)").Scan(&busy, &logged, &copied) == nil && logged >= checkpointPages && copied < logged {
		_, _ = d.writer.Exec("PRAGMA wal_checkpoint(PASSIVE)")
	}
}

// emptyLog waits only a moment for readers, since every writer waits with it.
func (d *DB) emptyLog() {
	if d.emptyLogTries == 0 {
		return
	}
	d.emptyLogTries--
	_, _ = d.writer.Exec("PRAGMA busy_timeout = 50")
	var busy, logged, copied int
	if d.writer.QueryRow("PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &logged, &copied) == nil && busy == 0 {
		d.emptyLogTries = 0
	}
	_, _ = d.writer.Exec("PRAGMA busy_timeout = " + busyTimeout)
}

// transaction has its queries go straight to its connection, since sql.Tx would start a goroutine for each.
type transaction struct {
	*sql.Tx
	queries *Queries
}

// commitGroup runs the first write, and under a savepoint each write that arrives meanwhile.
// Its error is one that undid them all.
func (d *DB) commitGroup(first *write) ([]*write, error) {
	group := []*write{first}
	if err := d.setSynchronous(first.isUnsynced); err != nil {
		return group, fmt.Errorf("choose whether to wait for the disk: %w", err)
	}
	conn, err := d.writer.Conn(context.Background())
	if err != nil {
		return group, fmt.Errorf("take the writer: %w", err)
	}
	defer conn.Close()
	tx := transaction{queries: New(uncancelled{conn})}
	if tx.Tx, err = conn.BeginTx(context.Background(), nil); err != nil {
		return group, fmt.Errorf("begin a transaction: %w", err)
	}
	defer tx.Rollback()

	began := time.Now()
	// The first needs no savepoint, which would copy every page that it touches.
	if d.run(tx, first); first.err != nil {
		return group, nil // the error is the write's own
	}
	// Nothing may join a commit that will not wait for the disk.
	for !first.isUnsynced && time.Since(began) < maxCommitDelay {
		select {
		case w := <-d.writes:
			group = append(group, w)
			if err := d.runAtSavepoint(tx, w); err != nil {
				return group, err
			}
		default:
			return group, model.Wrap(tx.Commit(), "commit")
		}
	}
	return group, model.Wrap(tx.Commit(), "commit")
}

// setSynchronous applies to the next commit. In WAL mode, NORMAL can lose that commit in a power cut, but nothing earlier.
func (d *DB) setSynchronous(isUnsynced bool) error {
	if d.isThrowaway || d.isUnsynced == isUnsynced {
		return nil
	}
	mode := "FULL"
	if isUnsynced {
		mode = "NORMAL"
	}
	_, err := d.writer.Exec("PRAGMA synchronous = " + mode)
	if err == nil {
		d.isUnsynced = isUnsynced
	}
	return err
}

func (d *DB) runAtSavepoint(tx transaction, w *write) error {
	if _, err := tx.Exec("SAVEPOINT change"); err != nil {
		return err
	}
	if d.run(tx, w); w.err != nil {
		// This fails if SQLite has undone the whole transaction, as on a full disk.
		if _, err := tx.Exec("ROLLBACK TO change"); err != nil {
			return errors.Join(err, w.err)
		}
	}
	_, err := tx.Exec("RELEASE change")
	return err
}

func (d *DB) run(tx transaction, w *write) {
	defer func() {
		if cause := recover(); cause != nil {
			w.err = fmt.Errorf("panic in a transaction: %v\n%s", cause, debug.Stack())
		}
	}()
	w.tx = Tx{Queries: tx.queries, Now: d.Now(), database: d, sql: tx.Tx}
	w.err = w.change(&w.tx)
}

func (w *write) finish(groupErr error) {
	if groupErr != nil {
		w.err = groupErr
	}
	if w.err == nil {
		for _, f := range w.tx.after {
			f()
		}
	}
	close(w.done)
}
