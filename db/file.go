package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// File is an existing database as it stands. Opening it neither creates nor
// migrates it, so a newer Belfry can check and copy it before an upgrade.
type File struct{ conn *sql.DB }

// OpenFile opens the database at path.
func OpenFile(path string) (*File, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	conn, err := newPool(dataSource(path, "mode=rw"), 1)
	return &File{conn}, err
}

// Close closes the file.
func (f *File) Close() error { return f.conn.Close() }

// CopyTo writes the database as of one moment to a new file, which appears whole or not at all.
func (f *File) CopyTo(ctx context.Context, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists already", path)
	}
	partial, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".partial-")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	_, err = f.conn.ExecContext(ctx, "VACUUM INTO ?", partial.Name())
	if err := errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), path)
}

// Verify reads the whole file, and fails on the first damage or broken reference.
func (f *File) Verify(ctx context.Context) error {
	var verdict, table string
	if err := f.conn.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&verdict); err != nil {
		return err
	}
	if verdict != "ok" {
		return errors.New(verdict)
	}
	err := f.conn.QueryRowContext(ctx, `SELECT "table" FROM pragma_foreign_key_check`).Scan(&table)
	if err == nil {
		return fmt.Errorf("a row of %s refers to one that does not exist", table)
	} else if Missing(err) {
		return nil
	}
	return err
}

// NeedsMigration tells whether Open would change the file's format.
func (f *File) NeedsMigration(ctx context.Context) (bool, error) {
	provider, err := migrator(f.conn)
	if err != nil {
		return false, err
	}
	current, known, err := provider.GetVersions(ctx)
	return current < known, err
}
