package db

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func openAt(t *testing.T, path string) *DB {
	t.Helper()
	d, err := Open(t.Context(), Options{Path: path, Clock: time.Now})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func openTemporary(t *testing.T) *DB {
	t.Helper()
	d := openAt(t, filepath.Join(t.TempDir(), "belfry.db"))
	t.Cleanup(func() { _ = d.Close() })
	return d
}

func TestAnOddPathIsOpenedAsTypedPrivateAndDurable(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "my data?mode=ro#50%.db")
	d := openAt(t, path)
	defer d.Close()
	if info, err := os.Stat(path + "-wal"); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the log beside the database: %v, %v", info, err)
	}
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2", "foreign_keys": "1"} {
		var got string
		if err := d.writer.QueryRow("PRAGMA " + pragma).Scan(&got); err != nil || got != want {
			t.Errorf("%s = %q, %v", pragma, got, err)
		}
	}
}

func TestOnlyAChangeToJobsSkipsTheWaitForTheDisk(t *testing.T) {
	t.Parallel()
	d := openTemporary(t)
	var full, normal atomic.Int64
	modeOf := func(tx *Tx) (mode int, err error) {
		err = tx.sql.QueryRow("PRAGMA synchronous").Scan(&mode)
		return mode, err
	}
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			for range 100 {
				err := errors.Join(d.WriteJobs(t.Context(), func(tx *Tx) error {
					mode, err := modeOf(tx)
					if mode == 1 {
						normal.Add(1)
					}
					return err
				}), d.Write(t.Context(), func(tx *Tx) error {
					mode, err := modeOf(tx)
					if mode == 2 {
						full.Add(1)
					}
					return err
				}))
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	if writers.Wait(); full.Load() != 400 || normal.Load() == 0 {
		t.Errorf("%d of 400 changes waited for the disk, and %d changes to jobs did not", full.Load(), normal.Load())
	}
}

func TestADatabaseFromANewerBelfryIsRefused(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "belfry.db")
	d := openAt(t, path)
	_, err := d.writer.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, 1)")
	if err := errors.Join(err, d.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), Options{Path: path, Clock: time.Now}); err == nil || !strings.Contains(err.Error(), "format 99999") {
		t.Errorf("got %v", err)
	}
}

func TestWritersThatShareACommitSucceedOrFailAlone(t *testing.T) {
	t.Parallel()
	d := openTemporary(t)
	refused := errors.New("refused")
	var writers sync.WaitGroup
	for i := range 150 {
		writers.Go(func() {
			name, committed := fmt.Sprint("writer ", i), false
			err := d.Write(t.Context(), func(tx *Tx) error {
				tx.AfterCommit(func() { committed = true })
				if _, err := tx.InitSetting(t.Context(), name, []byte{1}); err != nil || i%3 == 0 {
					return err
				}
				if i%3 == 1 {
					return refused
				}
				panic("broken")
			})
			var stored bool
			if err := d.readers.QueryRow("SELECT count(*) FROM settings WHERE name = ?", name).Scan(&stored); err != nil {
				t.Error(err)
			}
			if want := i%3 == 0; stored != want || committed != want || (err == nil) != want || errors.Is(err, refused) != (i%3 == 1) {
				t.Errorf("%s: stored %v, committed %v, error %v", name, stored, committed, err)
			}
		})
	}
	writers.Wait()
}

func TestReadersCannotWrite(t *testing.T) {
	t.Parallel()
	if _, err := openTemporary(t).InitSetting(t.Context(), "name", []byte{1}); err == nil {
		t.Error("a write outside Write succeeded")
	}
}

func TestTheLogStartsOverInsteadOfGrowing(t *testing.T) {
	t.Parallel()
	d := openTemporary(t)
	const writes, size = 40, 1 << 20
	for i := range writes {
		err := d.Write(t.Context(), func(tx *Tx) error {
			_, err := tx.InitSetting(t.Context(), fmt.Sprint("sample", i), make([]byte, size))
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if storage, err := d.Storage(t.Context()); err != nil || storage.WAL > checkpointPages*4096+2*size || storage.Size < writes*size {
		t.Errorf("after %d MiB: %+v, %v", writes, storage, err)
	}
}

// SQLite keeps the old pages of a statement that may yet fail in a statement journal, which the writer has in memory.
func TestOneStatementMayChangeFarMoreThanTheCacheHolds(t *testing.T) {
	t.Parallel()
	d := openTemporary(t)
	const rows, size = 10_000, 4 << 10 // 40 MiB
	changeAll := func(statement string, args ...any) {
		t.Helper()
		changed, err := Writing(t.Context(), d, func(tx *Tx) (int64, error) { return tx.affected(t.Context(), statement, args...) })
		if err != nil || changed != rows {
			t.Fatalf("%s: %d rows, %v", statement, changed, err)
		}
	}
	changeAll(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
		INSERT INTO settings SELECT 'sample ' || i, randomblob(?) FROM n`, rows, size)
	changeAll("UPDATE settings SET name = name || ' again', value = randomblob(?)", size)
}
