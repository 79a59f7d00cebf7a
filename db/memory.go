package db

import (
	"time"

	"belfry/db/driver"
)

// A connection never empties its caches of pages and statements by itself, so one busy minute would
// set a server's memory for good. Filling them again from the system's cache takes milliseconds.
const cacheLifetime = 5 * time.Minute

// expireCaches replaces the readers and empties the writer's cache of pages, once in each lifetime, until the database closes.
func (d *DB) expireCaches(lifetime time.Duration) {
	d.readers.SetConnMaxLifetime(lifetime)
	ticks := time.NewTicker(lifetime)
	defer ticks.Stop()
	for {
		select {
		case <-ticks.C:
			_, _ = d.writer.Exec("PRAGMA shrink_memory") // if it fails, the cache only stays
			driver.ReturnFreeMemory()
		case <-d.closing:
			return
		}
	}
}
