package db

import (
	"context"
	"fmt"
	"os"
	"syscall"

	"belfry/app/model"
)

// Check fails unless the file can be read and a write gets its turn. It changes nothing.
func (d *DB) Check(ctx context.Context) error {
	// SQLite goes on writing to a file that was deleted or replaced, and all of that is lost at the next start.
	if file, err := os.Stat(d.path); err != nil || !os.SameFile(file, d.file) {
		return fmt.Errorf("%s is no longer the file that Belfry opened", d.path)
	}
	if _, err := d.HasUsers(ctx); err != nil {
		return err
	}
	return d.Write(ctx, func(*Tx) error { return nil })
}

// Storage measures the database and its disk.
func (d *DB) Storage(ctx context.Context) (model.Storage, error) {
	var s model.Storage
	err := d.readers.QueryRowContext(ctx, `SELECT page_count * page_size, freelist_count * page_size
		FROM pragma_page_count, pragma_freelist_count, pragma_page_size`).Scan(&s.Size, &s.Reusable)
	if err != nil {
		return s, err
	}
	if wal, err := os.Stat(d.path + "-wal"); err == nil {
		s.WAL = wal.Size()
	}
	var disk syscall.Statfs_t
	err = syscall.Statfs(d.path, &disk)
	s.DiskFree = int64(disk.Bavail) * int64(disk.Bsize) //nolint:unconvert // its type differs between systems
	return s, err
}
