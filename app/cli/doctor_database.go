package cli

import (
	"context"
	"errors"
	"io/fs"

	"github.com/dustin/go-humanize"

	"belfry/db"
)

// checkDatabase tells whether the database can be opened without being created or changed.
func (d *doctor) checkDatabase(ctx context.Context) bool {
	file, err := db.OpenFile(d.cfg.DB)
	if errors.Is(err, fs.ErrNotExist) {
		d.warn("database", "The first start creates or restores it. If you expected one, check BELFRY_DB.", "There is no %s.", d.cfg.DB)
		return false
	}
	if err != nil {
		d.fail("database", "Check BELFRY_DB, and run this as the user that runs Belfry.", "It cannot be opened: %v", err)
		return false
	}
	defer file.Close()
	if err := file.Verify(ctx); err != nil {
		d.fail("database", "Stop Belfry, move the file aside, and restore from the replica or a backup.", "%s is damaged or unreadable: %v", d.cfg.DB, err)
		return false
	}
	isOlder, err := file.NeedsMigration(ctx)
	if err != nil {
		d.fail("database", "Check that BELFRY_DB names a database of Belfry's.", "The format of %s cannot be read: %v", d.cfg.DB, err)
		return false
	}
	if isOlder {
		d.warn("database", "Make a backup, start this Belfry, and run this again to check the key and the connections.", "%s is sound, and in an older format.", d.cfg.DB)
		return false
	}
	d.pass("database", "%s is sound.", d.cfg.DB)
	return true
}

func (d *doctor) checkDisk(ctx context.Context) {
	storage, err := d.belfry.DB.Storage(ctx)
	if err != nil {
		d.fail("disk", "Check that the disk is mounted.", "It cannot be measured: %v", err)
		return
	}
	size, free := humanize.IBytes(uint64(storage.Size)), humanize.IBytes(uint64(storage.DiskFree))
	if storage.IsTight() {
		d.warn("disk", "Free some space or make the disk larger. Once it is full, Belfry refuses every change.", "Only %s is free, beside a database of %s.", free, size)
	} else {
		d.pass("disk", "%s is free, beside a database of %s.", free, size)
	}
}
